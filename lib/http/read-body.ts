import type { z } from 'zod'
import { messageOf } from '../core/error.ts'
import { formatBytes } from '../core/format-bytes.ts'
import { bytesPerValue } from '../core/json.ts'
import { describeIssues } from '../core/zod-issues.ts'
import { Refusal } from './refusal.ts'
import type { Call } from './resource.ts'

export type Chunks = AsyncIterable<Uint8Array>

/** A request's body as it arrives. It is refused past `maxBytes`, and when its sender stalls. */
export async function* bodyChunks(
  { request, limits }: Call,
  maxBytes: number,
  tooLarge = (): Error => bodyTooLarge(maxBytes),
): Chunks {
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge()
  if (!request.body) return
  // The reader is never cancelled: that would close the socket before the refusal is sent.
  const reader = request.body.getReader()
  for (let size = 0; ;) {
    const chunk = await nextChunk(reader, limits.stallMs)
    if (!chunk) return
    if ((size += chunk.length) > maxBytes) throw tooLarge()
    yield chunk
  }
}

function nextChunk(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  stallMs: number,
): Promise<Uint8Array | undefined> {
  let timer: NodeJS.Timeout | undefined
  return new Promise<Uint8Array | undefined>((resolve, reject) => {
    timer = setTimeout(() => {
      reject(new Refusal(408, 'stalled', `No more of the body came for ${stallMs / 1000} s.`))
    }, stallMs)
    reader.read().then(
      ({ value }) => resolve(value),
      () => {
        reject(new Refusal(400, 'incomplete_body', 'The connection closed before the body ended.'))
      },
    )
  }).finally(() => clearTimeout(timer))
}

export function bodyTooLarge(maxBytes: number): Refusal {
  const message = `The request body is over the limit of ${formatBytes(maxBytes)}. Send less.`
  return new Refusal(413, 'too_large', message)
}

/** The request for a route that reads its own body, which fails past the same limits as ours. */
export function limitedBody(call: Call): Request {
  const { request, limits, hold } = call
  if (!request.body) return request
  const chunks = bodyChunks(call, limits.bodyBytes)[Symbol.asyncIterator]()
  const shape = /json/i.test(request.headers.get('content-type') ?? '') && new JsonShape(call)
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await chunks.next()
        if (done) return controller.close()
        if (shape) shape.add(value)
        hold.take(value.length)
        controller.enqueue(value)
      },
    },
    { highWaterMark: 0 },
  )
  const { url, method, headers, signal } = request
  return new Request(url, { method, headers, signal, body, duplex: 'half' } as RequestInit)
}

export async function readJson<Schema extends z.ZodType>(
  call: Call,
  schema: Schema,
  maxBytes = call.limits.bodyBytes,
): Promise<z.output<Schema>> {
  return checked(await collectJson(call, bodyChunks(call, maxBytes), maxBytes), schema)
}

/** Parses `chunks`, once they are known to be within every limit. */
export async function collectJson(call: Call, chunks: Chunks, maxBytes: number): Promise<unknown> {
  const shape = new JsonShape(call)
  const collected: Uint8Array[] = []
  let size = 0
  for await (const chunk of chunks) {
    if ((size += chunk.length) > maxBytes) throw bodyTooLarge(maxBytes)
    shape.add(chunk)
    call.hold.take(chunk.length)
    collected.push(chunk)
  }
  try {
    return JSON.parse(utf8.decode(Buffer.concat(collected, size)))
  } catch (error) {
    const cause = size === 0 ? 'it is empty' : messageOf(error).replace(/\.$/, '')
    throw new Refusal(400, 'invalid_json', `The body is not valid JSON: ${cause}.`)
  }
}

export function readQuery<Schema extends z.ZodType>(
  { url }: Call,
  schema: Schema,
): z.output<Schema> {
  return checked(Object.fromEntries(url.searchParams), schema)
}

export function checked<Schema extends z.ZodType>(json: unknown, schema: Schema): z.output<Schema> {
  const parsed = schema.safeParse(json)
  if (!parsed.success) throw new Refusal(400, 'invalid_request', describeIssues(parsed.error))
  return parsed.data
}

const utf8 = new TextDecoder('utf-8', { fatal: true })
const [quote, backslash, comma, openBrace, closeBrace, openBracket, closeBracket] =
  Buffer.from('"\\,{}[]')

/** Looks at JSON as text, so that a hostile body is refused before it becomes millions of objects. */
class JsonShape {
  readonly #call: Call
  #depth = 0
  #values = 0
  #inString = false
  #isEscaped = false

  constructor(call: Call) {
    this.#call = call
  }

  add(bytes: Uint8Array): void {
    const { jsonDepth, jsonValues } = this.#call.limits
    const before = this.#values
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index]
      if (this.#isEscaped) this.#isEscaped = false
      else if (byte === quote) this.#inString = !this.#inString
      else if (this.#inString) this.#isEscaped = byte === backslash
      else if (byte === comma) this.#values++
      else if (byte === closeBrace || byte === closeBracket) this.#depth--
      else if (byte === openBrace || byte === openBracket) {
        this.#values++
        if (++this.#depth <= jsonDepth) continue
        throw new Refusal(400, 'too_deep', `The JSON is nested more than ${jsonDepth} levels deep.`)
      }
    }
    if (this.#values > jsonValues) {
      const message = `The JSON holds more than ${jsonValues} values. Send less.`
      throw new Refusal(413, 'too_many_values', message)
    }
    this.#call.hold.take((this.#values - before) * bytesPerValue)
  }
}
