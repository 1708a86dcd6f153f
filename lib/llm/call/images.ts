import type { ChatMessage, MessageContentDetail } from '../types.ts'

type Image = Extract<MessageContentDetail, { type: 'image_url' }>

/** The formats that every provider takes, by how their bytes start. */
const signatures = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8/,
  'image/webp': /^RIFF.{4}WEBP/s,
}
/** Anthropic's limit, which is the lowest. */
const longestBase64 = 5_000_000
/** Providers scale larger images down to about this. */
const longestSide = 2048

/** An agent sends the same parts in each of its turns. */
const converted = new WeakMap<Image, Promise<Image | string>>()

function isImage(part: MessageContentDetail): part is Image {
  return part.type === 'image_url'
}

export function hasImage({ content }: ChatMessage): boolean {
  return Array.isArray(content) && content.some(isImage)
}

/**
 * `message` with its images in a form that models take. One that has no such form, or all of them
 * if there is a `refusal`, is replaced by a note, and its reason is added to `reasons`.
 */
export async function withUsableImages(
  message: ChatMessage,
  refusal: string | undefined,
): Promise<{ message: ChatMessage; reasons: string[] }> {
  const reasons: string[] = []
  if (typeof message.content === 'string') return { message, reasons }
  const parts: MessageContentDetail[] = []
  for (const part of message.content) {
    const outcome = isImage(part) ? (refusal ?? (await usable(part))) : part
    if (typeof outcome === 'string') {
      reasons.push(outcome)
      parts.push({ type: 'text', text: `[An attached image was left out: ${outcome}.]` })
    } else parts.push(outcome)
  }
  // A server for text alone may refuse any list of parts.
  const texts = parts.flatMap((part) => (isImage(part) ? [] : [part.text]))
  const content = texts.length === parts.length ? texts.join('\n\n') : parts
  return { message: { ...message, content }, reasons }
}

function usable(image: Image): Promise<Image | string> {
  if (!converted.has(image)) converted.set(image, convert(image))
  return converted.get(image)!
}

async function convert(image: Image): Promise<Image | string> {
  const [header, declared = ''] = /^data:([^;,]*)[^,]*;base64,/.exec(image.image_url.url) ?? []
  if (!header) return image
  const base64 = image.image_url.url.slice(header.length)
  const withData = (type: string, data: string): Image => ({
    ...image,
    image_url: { ...image.image_url, url: `data:${type};base64,${data}` },
  })
  const start = Buffer.from(base64.slice(0, 16), 'base64').toString('latin1')
  const type = Object.entries(signatures).find(([, bytes]) => bytes.test(start))?.[0]
  const isSmall = base64.length <= longestBase64
  // The type comes from the file's name, and Anthropic refuses one that does not fit the bytes.
  if (type && isSmall) return type === declared ? image : withData(type, base64)
  try {
    return withData('image/jpeg', await asJpeg(Buffer.from(base64, 'base64')))
  } catch {
    if (!isSmall && type) return 'it is too large'
    const isHeic = start.includes('ftyp')
    if (isSmall && !isHeic && declared in signatures) return image
    return `${isHeic ? 'HEIC' : 'its format'} cannot be read, so send it as JPEG or PNG`
  }
}

async function asJpeg(bytes: Buffer): Promise<string> {
  const { default: sharp } = await import('sharp')
  const jpeg = await sharp(bytes, { autoOrient: true })
    .timeout({ seconds: 20 })
    .resize(longestSide, longestSide, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 85 })
    .toBuffer()
  return jpeg.toString('base64')
}
