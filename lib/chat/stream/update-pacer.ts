/** Below this, a part is never held back. */
const freeBytes = 128 * 1024
/** A growing part may cost this many times its size in updates. */
const timesItsSize = 12
const firstQuietMs = 1000

/** One version of a part, and the handler call that sent it. */
export interface Update {
  json: string
  attempt: number
}

interface Pace {
  sentBytes: number
  lastLength: number
  quietMs: number
  held?: Update
  timer?: NodeJS.Timeout
}

/**
 * Each update of a part repeats all of it, so streaming a document in small pieces would cost the
 * square of its size. This skips versions of a growing part, more of them the larger it is. The
 * latest always goes out: when its writer falls quiet, or on `flush`.
 */
export class UpdatePacer {
  readonly #paces = new Map<string, Pace>()
  readonly #send: (update: Update) => void

  constructor(send: (update: Update) => void) {
    this.#send = send
  }

  get held(): Update[] {
    return [...this.#paces.values()].flatMap(({ held }) => held ?? [])
  }

  /** Whether to send this version of the part `key` now. If not, it is kept for later. */
  admits(key: string, update: Update): boolean {
    const pace = this.#paces.get(key) ?? { sentBytes: 0, lastLength: 0, quietMs: firstQuietMs }
    this.#paces.set(key, pace)
    const { length } = update.json
    const isGrowing = length > pace.lastLength
    pace.lastLength = length
    if (isGrowing && pace.sentBytes + length > freeBytes + length * timesItsSize) {
      pace.held = update
      pace.timer =
        pace.timer?.refresh() ?? setTimeout(() => this.#release(pace), pace.quietMs).unref()
      return false
    }
    drop(pace)
    pace.sentBytes += length
    return true
  }

  flush(): void {
    for (const pace of this.#paces.values()) this.#release(pace)
  }

  discard(attempt: number): void {
    for (const pace of this.#paces.values()) if (pace.held?.attempt === attempt) drop(pace)
  }

  /** The wait doubles each time, or a slow writer would have every version sent after all. */
  #release(pace: Pace): void {
    const { held } = pace
    if (!held) return
    drop(pace)
    pace.quietMs *= 2
    this.#send(held)
  }
}

function drop(pace: Pace): void {
  clearTimeout(pace.timer)
  pace.held = pace.timer = undefined
}
