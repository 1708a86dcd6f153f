import { setTimeout as sleep } from 'node:timers/promises'
import type { QdrantClient } from '@qdrant/js-client-rest'
import { codeOf, FlowhostError, messageOf } from '../../../core/error.ts'
import { isRecord } from '../../../core/json.ts'
import { currentScope, scopedSignal } from '../../../core/scope.ts'
import { watchRetryAfter } from './retry-after.ts'

export interface ConnectionOptions {
  url: string
  apiKey?: string
  timeout: number
  maxRetries: number
}

interface Reply {
  status: number
  data: unknown
}

type Api = ReturnType<QdrantClient['api']>

/** One call of the client's API, which must pass `init` on. */
export type Call<Result> = (api: Api, init: RequestInit) => Promise<{ data: { result?: Result } }>

const passingFailures = new Set([408, 429, 500, 502, 503, 504])
const longestPauseMs = 30_000

/**
 * The official client, with retries, cancellation and errors that name their cause. It uses the
 * generated API, as the convenience methods drop collection metadata and cannot be aborted.
 */
export class Connection {
  /** As written, but for a final slash. */
  readonly url: string
  readonly #options: ConnectionOptions
  #api: Promise<Api> | undefined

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
  async request<Result>(call: Call<Result>): Promise<Result> {
    const api = await (this.#api ??= this.#connect())
    const { signal } = currentScope()
    for (let attempt = 0; ; attempt++) {
      const isLast = attempt >= this.#options.maxRetries
      const retryAfter = watchRetryAfter(new URL(this.url).origin)
      const reply = await this.#send(api, call)
        .catch((error: unknown) => {
          signal?.throwIfAborted()
          if (isLast || isTimeout(error)) throw this.#unreachable(error)
        })
        .finally(retryAfter.stop)
      if (reply && (isLast || !passingFailures.has(reply.status))) {
        return this.#resultOf(reply) as Result
      }
      const pause = retryAfter.pauseMs ?? 200 * 2 ** attempt * (0.5 + Math.random())
      await sleep(Math.min(pause, longestPauseMs), undefined, { signal })
    }
  }

  async #connect(): Promise<Api> {
    const { QdrantClient } = await import('@qdrant/js-client-rest')
    const { origin } = new URL(this.url)
    return new QdrantClient({
      // Left alone, the client would add port 6333 and drop the path.
      url: origin,
      port: null,
      prefix: this.url.slice(origin.length),
      // As `apiKey`, it would print a warning for every plain-HTTP server, even a local one.
      headers: { 'api-key': this.#options.apiKey },
      // Its own timer would replace our signal.
      timeout: Infinity,
      checkCompatibility: false,
    }).api()
  }

  async #send(api: Api, call: Call<unknown>): Promise<Reply> {
    const deadline = new AbortController()
    const timeOut = (): void => deadline.abort(new DOMException('', 'TimeoutError'))
    const timer = setTimeout(timeOut, this.#options.timeout)
    const init = {
      signal: scopedSignal(deadline.signal),
      // A redirect would carry the key to wherever it points.
      redirect: 'manual' as const,
      // The client brings an agent of its own, which newer versions of Node do not accept.
      dispatcher: undefined,
    }
    try {
      return { status: 200, data: (await call(api, init)).data }
    } catch (error) {
      if (isRecord(error) && 'retry_after' in error) return { status: 429, data: undefined }
      if (!isRecord(error) || typeof error.status !== 'number') throw error
      return { status: error.status, data: error.data }
    } finally {
      clearTimeout(timer)
    }
  }

  #resultOf({ status, data: body }: Reply): unknown {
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
