import { createReadStream } from 'node:fs'
import { access, constants, stat } from 'node:fs/promises'
import contentDisposition from 'content-disposition'
import mime from 'mime'
import parseRange from 'range-parser'
import { Refusal } from './refusal.ts'

/** Whatever a file holds, it runs no script, fetches nothing and has no origin. */
const sandbox = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"

/** Answers with a file, honouring `If-None-Match`, `Range` and `If-Range`. */
export async function sendFile(request: Request, file: string, name: string): Promise<Response> {
  const stats = await access(file, constants.R_OK).then(
    () => stat(file),
    () => undefined,
  )
  if (!stats?.isFile()) throw new Refusal(404, 'not_found', 'That is not a file that can be read.')
  const { size } = stats
  const etag = `"${size.toString(36)}-${stats.mtimeMs.toString(36)}"`
  const headers = describeFile(name, etag)
  if (request.headers.get('if-none-match')?.includes(etag)) {
    return new Response(null, { status: 304, headers })
  }

  const range = requestedRange(request, size, etag)
  const { start, end } = range ?? { start: 0, end: size - 1 }
  headers.set('Content-Length', String(end - start + 1))
  if (range) headers.set('Content-Range', `bytes ${start}-${end}/${size}`)
  const body = size === 0 || request.method === 'HEAD' ? null : readRange(file, start, end)
  return new Response(body, { status: range ? 206 : 200, headers })
}

function describeFile(name: string, etag: string): Headers {
  const type = mime.getType(name) ?? 'application/octet-stream'
  const headers = new Headers({
    'Content-Type': type.startsWith('text/') ? `${type}; charset=utf-8` : type,
    'Content-Disposition': contentDisposition(name, { type: 'inline', fallback: asciiName(name) }),
    'Cache-Control': 'private, no-cache',
    'Accept-Ranges': 'bytes',
    ETag: etag,
  })
  // Browsers' PDF viewers refuse a sandbox. They run in an origin of their own.
  if (type !== 'application/pdf') headers.set('Content-Security-Policy', sandbox)
  return headers
}

function asciiName(name: string): string {
  return name.replace(/[^ -~]/g, '_')
}

/** A range that is malformed, outdated or in several pieces is ignored, as HTTP allows. */
function requestedRange(
  request: Request,
  size: number,
  etag: string,
): parseRange.Range | undefined {
  const header = request.headers.get('range')
  if (!header?.startsWith('bytes=') || (request.headers.get('if-range') ?? etag) !== etag)
    return undefined
  // A suffix longer than the file means all of it, which the parser takes for an error.
  if (Number(/^bytes=-(\d+)$/.exec(header)?.[1]) > size) return undefined
  const ranges = parseRange(size, header, { combine: true })
  if (ranges === -1) {
    throw new Refusal(416, 'invalid_range', `The range is outside the file's ${size} bytes.`, {
      'Content-Range': `bytes */${size}`,
    })
  }
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined
}

/** `Readable.toWeb` can throw outside any handler when a client leaves, so this pulls by hand. */
function readRange(file: string, start: number, end: number): ReadableStream<Uint8Array> {
  const chunks = createReadStream(file, { start, end })[Symbol.asyncIterator]()
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next()
      if (done) controller.close()
      else controller.enqueue(value)
    },
    cancel: async () => void (await chunks.return?.()),
  })
}
