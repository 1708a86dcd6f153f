import { codeOf, FlowhostError, isFlowhostError, messageOf } from '../../../core/error.ts'
import { formatBytes } from '../../../core/format-bytes.ts'
import { currentScope } from '../../../core/scope.ts'
import { withDeadline } from '../../../core/with-deadline.ts'

/** The name by which a `robots.txt` can address the crawler. */
export const userAgent = 'flowhost'

const timeoutMs = 30_000

export interface Fetched {
  status: number
  headers: Headers
  /** Where a redirect leads. It is not followed. */
  location?: URL
  /** Empty unless the status is 200 and the content is not a picture, a sound or a film. */
  bytes: Buffer
}

/** One bounded request. It throws `unreadable`, `timeout` or `too-large`. */
export async function fetchPage(url: URL, maxBytes: number): Promise<Fetched> {
  const { signal } = currentScope()
  const deadline = new AbortController()
  const cancel = (): void => deadline.abort(signal?.reason)
  signal?.throwIfAborted()
  signal?.addEventListener('abort', cancel)
  try {
    return await withDeadline(
      deadline,
      timeoutMs,
      (stop) => request(url, maxBytes, stop),
      'The download',
    )
  } catch (error) {
    signal?.throwIfAborted()
    if (isFlowhostError(error)) throw error
    const cause = error instanceof Error && error.cause ? error.cause : error
    const message = `It could not be fetched (${codeOf(cause) ?? messageOf(cause)}).`
    throw new FlowhostError('unreadable', message, { cause })
  } finally {
    signal?.removeEventListener('abort', cancel)
  }
}

async function request(url: URL, maxBytes: number, signal: AbortSignal): Promise<Fetched> {
  const { status, headers, body } = await fetch(url, {
    signal,
    redirect: 'manual',
    headers: { 'user-agent': userAgent, accept: 'text/html, */*;q=0.8' },
  })
  const target = status >= 300 && status < 400 ? headers.get('location') : null
  const location = target && URL.canParse(target, url.href) ? new URL(target, url) : undefined
  const pieces: Uint8Array[] = []
  let size = 0
  if (status !== 200 || /^(image|audio|video|font)\//i.test(headers.get('content-type') ?? '')) {
    await body?.cancel()
  } else {
    for await (const piece of body ?? []) {
      size += piece.length
      if (size > maxBytes)
        throw new FlowhostError('too-large', `It is over the limit of ${formatBytes(maxBytes)}.`)
      pieces.push(piece)
    }
  }
  return { status, headers, location, bytes: Buffer.concat(pieces) }
}
