import type { Block, Part } from '../../blocks.ts'
import { oneLine } from '../../render-runs.ts'
import { toSkip } from '../../skipped.ts'
import { deepestAttachment, type Opening } from '../opening.ts'

/** A message, whichever format it was saved in. */
export interface Mail {
  subject?: string
  /** From, To, Cc and Date. */
  headers: Record<string, string | undefined>
  body: Block[]
  attachments: Attachment[]
}

export interface Attachment {
  name: string
  /** Shown in the body, as a logo or a screenshot is. */
  isInline?: boolean
  /** Outlook keeps a forwarded message as a part of the outer file, and not as a file of its own. */
  open(): Buffer | Mail
}

export type AttachmentReader = (name: string, bytes: Buffer, opening: Opening) => Promise<Part[]>

/** A picture in the body that is smaller is a logo or an icon. */
const smallestScreenshot = 8 * 1024

/** The message, and then each attachment with its name. One that cannot be read costs no other. */
export async function mailParts(
  mail: Mail,
  opening: Opening,
  readFile: AttachmentReader,
): Promise<Part[]> {
  const subject = oneLine(mail.subject ?? '')
  const names = mail.attachments.filter(({ isInline }) => !isInline).map(({ name }) => name)
  const lines = Object.entries({ Subject: subject, ...mail.headers, Attachments: names.join(', ') })
    .filter(([, value]) => value)
    .map(([name, value = '']) => `${name}: ${oneLine(value)}`)
  // The subject ranks above any heading in the body, so that every chunk is found by it.
  const head: Block = {
    kind: 'verbatim',
    text: lines.join('\n').normalize(),
    heading: subject ? { level: -1, title: subject } : undefined,
  }
  let parts: Part[] = [{ metadata: {}, blocks: [head, ...mail.body] }]

  for (const attachment of mail.attachments) {
    const name = oneLine(attachment.name)
    const inner = (await readAttachment({ ...attachment, name }, opening, readFile)).map((part) => {
      const path = [name, part.metadata.attachment].filter(Boolean).join(' > ')
      return { ...part, metadata: { ...part.metadata, attachment: path } }
    })
    parts = parts.concat(inner)
  }
  return parts
}

async function readAttachment(
  { name, isInline, open }: Attachment,
  outer: Opening,
  readFile: AttachmentReader,
): Promise<Part[]> {
  const opening: Opening = {
    ...outer,
    depth: outer.depth + 1,
    warn: ({ code, message }) =>
      outer.warn({ code, message: `In the attachment "${name}": ${message}` }),
  }
  const leaveOut = (reason: string): Part[] => {
    outer.warn({
      code: 'attachment-left-out',
      message: `The attachment "${name}" was left out. ${reason}`,
    })
    return []
  }
  if (opening.depth > deepestAttachment)
    return leaveOut(`It lies within more than ${deepestAttachment} messages.`)
  // A signature proves who sent the message, and says nothing.
  if (/\.(p7s|sig)$|^signature\.asc$/i.test(name)) return []
  try {
    const content = open()
    if (!Buffer.isBuffer(content)) return await mailParts(content, opening, readFile)
    return isInline && content.length < smallestScreenshot
      ? []
      : await readFile(name, content, opening)
  } catch (error) {
    const { code, message } = toSkip(error)
    return code.startsWith('no-text') && (isInline || code === 'no-text') ? [] : leaveOut(message)
  }
}

export function plainBody(text = ''): Block[] {
  return [{ kind: 'verbatim', text: text.replace(/\r\n?/g, '\n').trim().normalize() }]
}

export function addressText(name = '', address = ''): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address
}
