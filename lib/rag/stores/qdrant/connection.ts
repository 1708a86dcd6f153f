import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, FlowhostError, messageOf } from '../../../core/error.ts'
import { isRecord } from '../../../core/json.ts'
import { currentScope, scopedSignal } from '../../../core/scope.ts'

export interface ConnectionOptions {
  url: string
  apiKey?: string
  timeout: number
  maxRetries: number
}

interface Reply {
  status: number
  body: unknown
  retryAfterMs?: number
}

const passingFailures = new Set([408, 429, 500, 502, 503, 504])
const longestPauseMs = 30_000

/**
 * Requests to Qdrant's REST API. They go through `fetch` because the official client changes the
 * URL's port and path, misreads `Retry-After`, drops collection metadata and cannot be aborted.
 */
export class Connection {
  /** As written, but for a final slash. */
  readonly url: string
  readonly #options: ConnectionOptions

  constructor(options: ConnectionOptions) {
    const url = URL.canParse(options.url) ? new URL(options.url) : undefined
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
      throw new FlowhostError(
        'invalid_option',
        'The Qdrant URL (QDRANT_URL) must look like http://localhost:6333. A key goes in QDRANT_API_KEY.',
      )
    }
    this.url = url.origin + url.pathname.replace(/\/+$/, '')
    this.#options = options
  }

  /** Gives the reply's `result`. Every request of ours is safe to repeat. */
  async request<Result>(method: string, path: string, body?: object | string): Promise<Result> {
    const json = typeof body === 'object' ? JSON.stringify(body) : body
    const { signal } = currentScope()
    for (let attempt = 0; ; attempt++) {
      const isLast = attempt >= this.#options.maxRetries
      const reply = await this.#send(method, path, json).catch((error: unknown) => {
        signal?.throwIfAborted()
        if (isLast || isTimeout(error)) throw this.#unreachable(error)
      })
      if (reply && (isLast || !passingFailures.has(reply.status))) {
        return this.#resultOf(reply) as Result
      }
      const pause = reply?.retryAfterMs ?? 200 * 2 ** attempt * (0.5 + Math.random())
      await sleep(Math.min(pause, longestPauseMs), undefined, { signal })
    }
  }

  async #send(method: string, path: string, body?: string): Promise<Reply> {
    const { apiKey, timeout } = this.#options
    const deadline = new AbortController()
    const timer = setTimeout(() => deadline.abort(new DOMException('', 'TimeoutError')), timeout)
    try {
      const response = await fetch(this.url + path, {
        method,
        body,
        headers: { 'content-type': 'application/json', ...(apiKey && { 'api-key': apiKey }) },
        // A redirect would carry the key to wherever it points.
        redirect: 'manual',
        signal: scopedSignal(deadline.signal),
      })
      return {
        status: response.status,
        body: parseJson(await response.text()),
        retryAfterMs: retryAfterMs(response.headers.get('retry-after')),
      }
    } finally {
      clearTimeout(timer)
    }
  }

  #resultOf({ status, body }: Reply): unknown {
    if (status === 200 && isRecord(body) && 'result' in body) return body.result
    const reason = isRecord(body) && isRecord(body.status) ? body.status.error : undefined
    const detail = typeof reason === 'string' ? `${status}: ${reason}` : `HTTP ${status}`
    const failure = (code: string, what: string, advice = ''): FlowhostError =>
      new FlowhostError(code, `Qdrant at ${this.url} ${what} (${detail}). ${advice}`.trim())

    if (status === 401 || status === 403) {
      throw failure('qdrant_unauthorized', 'denied access', 'Check QDRANT_API_KEY.')
    }
    if (status === 429) throw failure('qdrant_rate_limited', 'is rate limiting', 'Try again later.')
    if (passingFailures.has(status)) throw failure('qdrant_unavailable', 'is unavailable')
    if (reason === undefined) {
      throw failure('qdrant_unavailable', 'did not answer as Qdrant does', 'Check QDRANT_URL.')
    }
    const code = status === 404 ? 'qdrant_not_found' : 'qdrant_refused'
    throw failure(code, 'refused a request')
  }

  #unreachable(error: unknown): FlowhostError {
    const cause = error instanceof Error && error.cause ? error.cause : error
    const detail = isTimeout(error)
      ? `no answer in ${this.#options.timeout} ms`
      : (codeOf(cause) ?? messageOf(cause))
    return new FlowhostError(
      'qdrant_unavailable',
      `Qdrant at ${this.url} cannot be reached (${detail}). Check that it runs, and QDRANT_URL.`,
      { cause },
    )
  }
}

function isTimeout(error: unknown): boolean {
  return error instanceof Error && error.name === 'TimeoutError'
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined
  const pause = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return Number.isNaN(pause) ? undefined : Math.max(pause, 0)
}
