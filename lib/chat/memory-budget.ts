import { FlowhostError } from '../core/error.ts'
import { formatBytes } from '../core/format-bytes.ts'

/** Larger requests leave a share of the budget free, so that they cannot lock out ordinary ones. */
const ordinaryBytes = 256 * 1024
const largeShare = 0.75

/** The bytes of bodies and conversations that a server may have in memory at once. */
export class MemoryBudget {
  readonly bytes: number
  used = 0

  constructor(bytes: number) {
    this.bytes = bytes
  }

  hold(): Hold {
    return new Hold(this)
  }
}

/** One request's share of the budget. Whoever makes or retains it must release it. */
export class Hold {
  readonly #budget: MemoryBudget
  #bytes = 0
  #holders = 1

  constructor(budget: MemoryBudget) {
    this.#budget = budget
  }

  get isLarge(): boolean {
    return this.#bytes > ordinaryBytes
  }

  /** Call it before the bytes are loaded. Throws if there is no room for them. */
  take(bytes: number): void {
    const budget = this.#budget
    const own = this.#bytes + bytes
    const room = budget.bytes * (own > ordinaryBytes ? largeShare : 1)
    if (own > room) {
      const message = `This needs ${formatBytes(own)} of memory, more than the server gives one request. Send less, start a new chat, or raise limits.bytesInFlight.`
      throw new FlowhostError('too_large', message)
    }
    if (budget.used + bytes > room) {
      const message = 'The server has too much in its memory just now. Try again shortly.'
      throw new FlowhostError('server_busy', message)
    }
    budget.used += bytes
    this.#bytes = own
  }

  /** For work that outlasts the request, such as its run. */
  retain(): this {
    this.#holders++
    return this
  }

  release(): void {
    if (--this.#holders > 0) return
    this.#budget.used -= this.#bytes
    this.#bytes = 0
  }
}
