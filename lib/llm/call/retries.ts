import { setTimeout as sleep } from 'node:timers/promises'
import { adviceOf } from '../errors/model-error.ts'

const firstDelayMs = 250
const longestBackoffMs = 8000
const longestRetryAfterMs = 60_000

/** The retries that one model call has left. */
export class Retries {
  readonly #limit: number
  readonly #signal: AbortSignal | undefined
  #used = 0

  constructor(limit = 3, signal?: AbortSignal) {
    this.#limit = limit
    this.#signal = signal
  }

  get remain(): boolean {
    return this.#used < this.#limit
  }

  /** Resolves when it is time to try again, or throws `error` if that would not help. */
  async waitOrThrow(error: unknown, onWait?: (ms: number) => void): Promise<void> {
    const { transient, retryAfterMs } = adviceOf(error)
    const backoff = Math.min(firstDelayMs * 2 ** this.#used, longestBackoffMs)
    const delay = retryAfterMs ?? backoff
    if (!transient || delay > longestRetryAfterMs || !this.remain) throw error
    this.#used++
    // Jitter only ever adds, so that Retry-After is honoured.
    const ms = Math.ceil(delay + Math.random() * Math.min(delay, backoff) * 0.25)
    onWait?.(ms)
    await sleep(ms, undefined, { signal: this.#signal }).catch(() => this.#signal?.throwIfAborted())
  }
}
