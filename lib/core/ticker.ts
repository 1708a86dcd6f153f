import { AsyncResource } from 'node:async_hooks'
import { logger } from './log.ts'

const intervalMs = 1000

/**
 * Repeats a look at the store: every second, at the time that the last look returned if that is
 * sooner, and whenever it is poked. Two looks never overlap.
 */
export class Ticker {
  readonly #job: string
  readonly #look: () => Promise<number | undefined | void>
  #timer: NodeJS.Timeout | undefined
  #looking: Promise<void> | undefined
  #isPoked = false
  #isStopped = false
  #hasFailed = false

  /** `job` completes the sentence "Could not …" in the log. */
  constructor(job: string, look: () => Promise<number | undefined | void>) {
    this.#job = job
    this.#look = look
    this.#sleep(0)
  }

  readonly poke = (): void => {
    if (this.#looking) this.#isPoked = true
    else this.#sleep(0)
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#timer)
    await this.#looking
  }

  // Bound now, so that it never runs in the scope of the request or run that triggered it.
  readonly #sleep = AsyncResource.bind((ms: number): void => {
    clearTimeout(this.#timer)
    if (this.#isStopped) return
    this.#timer = setTimeout(() => (this.#looking = this.#tick()), ms).unref()
  })

  async #tick(): Promise<void> {
    let nextAt = Infinity
    try {
      nextAt = (await this.#look()) ?? Infinity
      this.#hasFailed = false
    } catch (err) {
      if (!this.#hasFailed) logger().error({ err }, `Could not ${this.#job}`)
      this.#hasFailed = true
    }
    this.#looking = undefined
    this.#sleep(this.#isPoked ? 0 : Math.max(0, Math.min(nextAt - Date.now(), intervalMs)))
    this.#isPoked = false
  }
}
