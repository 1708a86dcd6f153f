import mime from 'mime'
import type { z } from 'zod'
import type { Uploads } from '../chat/uploads/uploads.ts'
import { isRecord } from '../core/json.ts'
import { InlineFiles } from './inline-files.ts'
import { bodyChunks, checked, collectJson } from './read-body.ts'
import type { Call } from './resource.ts'

const fileStart = /"(?:url|image_url|file_data)"\s{0,8}:\s{0,8}"data:[^",]{0,200};base64,/
const dataUrl = /^data:([^;,]*)[^,]{0,200}?(;base64)?,/

type Fields = Record<string, unknown>

/** An attached file, and the field of it that holds its URL. */
interface Attachment {
  file: Fields
  field: string
}

/**
 * Reads a request that holds messages. Files that a user attached as `data:` URLs become uploads,
 * and do not count as part of the body: `useChat` sends every one of them again with each message.
 */
export async function readConversation<Schema extends z.ZodType>(
  call: Call,
  schema: Schema,
  uploads: Uploads,
): Promise<z.output<Schema>> {
  const { bodyBytes, attachmentBytes } = call.limits
  const inline = new InlineFiles(call, fileStart)
  try {
    const chunks = inline.extractFrom(bodyChunks(call, bodyBytes + attachmentBytes))
    const json = await collectJson(call, chunks, bodyBytes)
    for (const attachment of attachmentsIn(json)) await store(attachment)
    await inline.restoreIn(json)
    return checked(json, schema)
  } finally {
    await inline.discard()
  }

  async function store({ file, field }: Attachment): Promise<void> {
    const [start, urlType, isBase64] = dataUrl.exec(String(file[field])) ?? []
    if (!start) return
    const mediaType = typeof file.mediaType === 'string' ? file.mediaType : urlType
    const data = String(file[field]).slice(start.length)
    const incoming = await inline.fileOf(isBase64 ? data : percentToBase64(data))
    const name = nameOf(file.filename, mediaType)
    file[field] = (await uploads.add(call.caller, name, incoming, { reuse: true })).url
    // OpenAI's shapes have no other place for the type than the URL that was just replaced.
    file.mediaType = mediaType
  }
}

/** `decodeURIComponent` would refuse a stray `%`, and bytes that are no UTF-8. */
function percentToBase64(data: string): string {
  return Buffer.from(unescape(Buffer.from(data).toString('latin1')), 'latin1').toString('base64')
}

/** Each attached file, in the AI SDK's shape, OpenAI's, or that of a `data-file` part. */
function attachmentsIn(json: unknown): Attachment[] {
  if (!isRecord(json)) return []
  return [json.messages, json.message, json.input]
    .flat()
    .filter(isRecord)
    .filter(({ role = 'user' }) => role === 'user')
    .flatMap(({ parts, content }) => [parts, content].flat().filter(isRecord))
    .flatMap((part) => {
      const places: Record<string, [unknown, string]> = {
        file: [part, 'url'],
        'data-file': [part.data, 'url'],
        image_url: [part.image_url, 'url'],
        input_image: [part, 'image_url'],
        input_file: [part, 'file_data'],
      }
      const type = String(part.type)
      const [file, field = ''] = Object.hasOwn(places, type) ? places[type]! : []
      return isRecord(file) ? { file, field } : []
    })
}

/** The extension decides how a file is read, so a name without one gets that of its type. */
function nameOf(filename: unknown, mediaType = ''): string {
  const name = (typeof filename === 'string' && filename.trim()) || 'attachment'
  const extension = mime.getExtension(mediaType)
  return /\.\w{1,16}$/.test(name) || !extension ? name : `${name}.${extension}`
}
