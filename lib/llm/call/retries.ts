import { setTimeout as sleep } from 'node:timers/promises'
import { ModelError } from '../model-error.ts'

const firstDelayMs = 250
const longestBackoffMs = 8000
const longestRetryAfterMs = 60_000

/** The retries that one model call has left. */
export class Retries {
  readonly #limit: number
  readonly #signal: AbortSignal | undefined
  #used = 0

  constructor(limit: number, signal: AbortSignal | undefined) {
    this.#limit = limit
    this.#signal = signal
  }

  async run<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await attempt()
      } catch (error) {
        await this.waitOrThrow(error)
      }
    }
  }

  /** Resolves when it is time to try again, or throws `error` if that would not help. */
  async waitOrThrow(error: unknown): Promise<void> {
    const advice = error instanceof ModelError ? error.advice : {}
    if (!advice.transient || this.#used >= this.#limit) throw error
    const backoff = Math.min(firstDelayMs * 2 ** this.#used++, longestBackoffMs)
    const delay = advice.retryAfterMs ?? backoff
    if (delay > longestRetryAfterMs) throw error
    // Jitter only ever adds, so that Retry-After is honoured.
    const jitter = Math.random() * Math.min(delay, backoff) * 0.25
    await sleep(delay + jitter, undefined, { signal: this.#signal }).catch(() =>
      this.#signal?.throwIfAborted(),
    )
  }
}
