interface Waiter {
  count: number
  start(): void
}

/** A fixed number of places, handed out in the order that they were asked for. */
export class Places {
  readonly #waiting = new Set<Waiter>()
  #free: number

  constructor(count: number) {
    this.#free = count
  }

  /** Someone who needs none never waits. */
  tryTake(count = 1): boolean {
    if (count > 0 && (count > this.#free || this.#waiting.size > 0)) return false
    this.#free -= count
    return true
  }

  async take(count: number, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted()
    if (this.tryTake(count)) return
    await new Promise<void>((resolve, reject) => {
      const start = (): void => {
        signal?.removeEventListener('abort', leave)
        resolve()
      }
      const leave = (): void => {
        this.#waiting.delete(waiter)
        this.give(0)
        reject(signal?.reason)
      }
      const waiter = { count, start }
      signal?.addEventListener('abort', leave, { once: true })
      this.#waiting.add(waiter)
    })
  }

  give(count = 1): void {
    this.#free += count
    for (const waiter of this.#waiting) {
      if (waiter.count > this.#free) return
      this.#free -= waiter.count
      this.#waiting.delete(waiter)
      waiter.start()
    }
  }
}
