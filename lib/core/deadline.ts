import { setMaxListeners } from 'node:events'

/** A signal that aborts with its parent, or when a stretch of waiting lasts too long. */
export class Deadline {
  readonly #controller = new AbortController()
  readonly #parent: AbortSignal | undefined
  readonly #timer: NodeJS.Timeout
  readonly #follow = (): void => this.#controller.abort(this.#parent?.reason)
  #waiting = true

  /** Call `release` when the work ends, however it ends. */
  constructor(milliseconds: number, expiry: () => Error, parent?: AbortSignal) {
    this.#parent = parent
    // Node fires a timer at once when its delay does not fit 32 bits.
    this.#timer = setTimeout(
      () => this.#waiting && this.#controller.abort(expiry()),
      Math.min(milliseconds, 2 ** 31 - 1),
    )
    if (milliseconds === Infinity) this.#timer.unref()
    if (!parent) return
    // Any number of parallel calls may share a run's signal.
    setMaxListeners(0, parent)
    if (parent.aborted) this.#follow()
    else parent.addEventListener('abort', this.#follow, { once: true })
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** Stops the clock, for time that is not the other side's fault. */
  suspend(): void {
    this.#waiting = false
  }

  restart(): void {
    this.#waiting = true
    this.#timer.refresh()
  }

  abort(): void {
    this.#controller.abort()
  }

  release(): void {
    clearTimeout(this.#timer)
    this.#parent?.removeEventListener('abort', this.#follow)
  }
}

/** Settles like `work`, or rejects when `signal` aborts, even if the work ignores that. */
export function untilAborted<T>(work: T | Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    if (signal) setMaxListeners(0, signal)
    if (signal?.aborted) abort()
    signal?.addEventListener('abort', abort, { once: true })
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', abort))
  })
}
