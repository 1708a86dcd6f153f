import type { z } from 'zod'
import { messageOf } from '../core/error.ts'
import { formatBytes } from '../core/format-bytes.ts'
import { describeIssues } from '../core/zod-issues.ts'
import { Refusal } from './refusal.ts'

export interface BodyLimits {
  bodyBytes: number
  jsonDepth: number
}

const smallBody: BodyLimits = { bodyBytes: 10 * 2 ** 20, jsonDepth: 64 }

/** Reads a body, and stops at the first byte past `maxBytes`. */
export async function readBytes(
  request: Request,
  maxBytes: number,
  tooLarge = `The request body is over the limit of ${formatBytes(maxBytes)}. Send less.`,
): Promise<Buffer<ArrayBuffer>> {
  const refuse = (): Refusal => new Refusal(413, 'too_large', tooLarge)
  if (Number(request.headers.get('content-length')) > maxBytes) throw refuse()
  if (!request.body) return Buffer.alloc(0)

  // The reader is never cancelled: that would close the socket before the refusal is sent.
  const reader = request.body.getReader()
  const chunks: Uint8Array[] = []
  let size = 0
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      throw new Refusal(400, 'incomplete_body', 'The connection closed before the body ended.')
    })
    if (done) return Buffer.concat(chunks, size)
    size += value.length
    if (size > maxBytes) throw refuse()
    chunks.push(value)
  }
}

export async function readJson<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
  limits: BodyLimits = smallBody,
): Promise<z.output<Schema>> {
  return parseJson(await readBytes(request, limits.bodyBytes), schema, limits.jsonDepth)
}

export function parseJson<Schema extends z.ZodType>(
  bytes: Uint8Array,
  schema: Schema,
  maxDepth: number,
): z.output<Schema> {
  if (nestsDeeperThan(bytes, maxDepth)) {
    throw new Refusal(400, 'too_deep', `The JSON is nested more than ${maxDepth} levels deep.`)
  }
  let json: unknown
  try {
    json = JSON.parse(utf8.decode(bytes))
  } catch (error) {
    const cause = bytes.length === 0 ? 'it is empty' : messageOf(error).replace(/\.$/, '')
    throw new Refusal(400, 'invalid_json', `The body is not valid JSON: ${cause}.`)
  }
  const parsed = schema.safeParse(json)
  if (!parsed.success) throw new Refusal(400, 'invalid_request', describeIssues(parsed.error))
  return parsed.data
}

const utf8 = new TextDecoder('utf-8', { fatal: true })
const [quote, backslash, openBrace, closeBrace, openBracket, closeBracket] = Buffer.from('"\\{}[]')

/** Looks at the text, so that a hostile body is refused before it becomes millions of objects. */
function nestsDeeperThan(bytes: Uint8Array, maxDepth: number): boolean {
  let depth = 0
  let inString = false
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]
    if (inString) {
      if (byte === backslash) index++
      else if (byte === quote) inString = false
    } else if (byte === quote) inString = true
    else if (byte === closeBrace || byte === closeBracket) depth--
    else if ((byte === openBrace || byte === openBracket) && ++depth > maxDepth) return true
  }
  return false
}
