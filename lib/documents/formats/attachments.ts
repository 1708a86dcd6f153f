import type { Part } from '../blocks.ts'
import { oneLine } from '../rendering/render-runs.ts'
import { toSkip } from '../skipped.ts'
import { type Attachment, deepestAttachment, type Opening } from './opening.ts'

type Reader = (name: string, bytes: Buffer, opening: Opening) => Promise<Part[]>

/** A picture in the body of a mail that is smaller is a logo or an icon. */
const smallestScreenshot = 8 * 1024

/** The files that were found within a file, each with its name. One that fails costs no other. */
export async function attachedParts(opening: Opening, read: Reader): Promise<Part[]> {
  const parts: Part[] = []
  for (const attachment of opening.attachments) {
    const name = oneLine(attachment.name)
    for (const part of await readAttachment({ ...attachment, name }, opening, read)) {
      const path = [name, part.metadata.attachment].filter(Boolean).join(' > ')
      parts.push({ ...part, metadata: { ...part.metadata, attachment: path } })
    }
  }
  return parts
}

async function readAttachment(
  { name, isInline, open }: Attachment,
  outer: Opening,
  read: Reader,
): Promise<Part[]> {
  const opening: Opening = {
    ...outer,
    depth: outer.depth + 1,
    attachments: [],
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
    return leaveOut(`It lies within more than ${deepestAttachment} messages or files.`)
  // A signature proves who sent the message, and says nothing.
  if (/\.(p7s|sig)$|^signature\.asc$/i.test(name)) return []
  try {
    const content = open(opening)
    if (isInline && content.length < smallestScreenshot) return []
    const parts = Buffer.isBuffer(content) ? await read(name, content, opening) : content
    return parts.concat(await attachedParts(opening, read))
  } catch (error) {
    const { code, message } = toSkip(error)
    return code.startsWith('no-text') && (isInline || code === 'no-text') ? [] : leaveOut(message)
  }
}
