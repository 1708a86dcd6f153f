import { extname } from 'node:path'
import mime from 'mime'
import PostalMime, { type Address, type Attachment as MimePart } from 'postal-mime'
import { skip } from '../../skipped.ts'
import { readHtml } from '../html/html.ts'
import type { Attachment } from '../opening.ts'
import { decodeText } from '../text.ts'
import type { Unpacking } from '../unpacking.ts'
import { addressText, type Mail, plainBody } from './mail.ts'

/** A MIME message. Of a body in two forms the HTML is read, which keeps tables and marks. */
export async function readEml(bytes: Buffer, unpacking: Unpacking): Promise<Mail> {
  const mail = await PostalMime.parse(asMime(bytes), { forceRfc822Attachments: true })
  const type = mail.headers.find(({ key }) => key === 'content-type')?.value ?? ''
  if (!type && !mail.from && !mail.to && !mail.subject)
    throw skip('corrupt', 'The file has no mail headers.')
  if (/multipart\/encrypted|smime-type="?(auth)?enveloped/i.test(type)) {
    throw skip('password-protected', 'The message is encrypted. Save a decrypted copy.')
  }
  const html = mail.html ? readHtml(mail.html) : []
  return {
    subject: mail.subject,
    headers: {
      From: listed(mail.from && [mail.from]),
      To: listed(mail.to),
      Cc: listed(mail.cc),
      // As the sender wrote it: in another time zone it may be another day.
      Date: mail.headers.find(({ key }) => key === 'date')?.value,
    },
    body: html.length > 0 ? html : plainBody(mail.text),
    attachments: mail.attachments.map((part) => attachmentOf(part, unpacking)),
  }
}

/** An editor may have saved it as UTF-16 or in a legacy encoding, or with old line ends, and then no header says so. */
function asMime(bytes: Buffer): Buffer | string {
  const isDeclared =
    /^[\w-]+[: ][^\r]*(\r\n|\r?$)/.test(bytes.toString('latin1', 0, 80)) &&
    /charset\s*=/i.test(bytes.toString('latin1'))
  return isDeclared ? bytes : decodeText(bytes).trimStart()
}

function listed(addresses: Address[] = []): string {
  return addresses
    .flatMap((each) => each.group ?? each)
    .map(({ name, address }) => addressText(name, address))
    .join(', ')
}

function attachmentOf(
  { filename, mimeType, disposition, related, content }: MimePart,
  unpacking: Unpacking,
): Attachment {
  const name = filename || 'attachment'
  const extension = mime.getExtension(mimeType)
  // A forwarded message is named after its subject, which may end in anything.
  const lacksExtension = mimeType === 'message/rfc822' ? !/\.eml$/i.test(name) : !extname(name)
  return {
    name: lacksExtension && extension ? `${name}.${extension}` : name,
    isInline: mimeType.startsWith('image/') && (related || disposition === 'inline'),
    open() {
      const bytes =
        typeof content === 'string' ? Buffer.from(content) : Buffer.from(new Uint8Array(content))
      unpacking.spend(bytes.length)
      return bytes
    },
  }
}
