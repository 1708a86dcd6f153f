import { isFlowhostError } from '../core/error.ts'
import { type RunWrite, storeWrites } from './run-write.ts'
import type { ChatStore } from '../db/chat-store.ts'

export interface Writer {
  /** Gives all that is waiting to be stored. Called again only after an outcome below. */
  takeWrite(): RunWrite | undefined
  committed(write: RunWrite): void
  /** With an error, the store failed. Without, the run has changed hands. */
  lose(error?: unknown): void
}

const shortestWaitMs = 25
const longestWaitMs = 150
const lullMs = 2 * shortestWaitMs
/** Each send costs about as much as any other, so more runs share fewer, larger ones. */
const waitPerRunMs = 0.15

/** Commits the pending writes of all runs together, one transaction at a time. */
export class Journal {
  readonly #store: ChatStore
  readonly #countRuns: () => number
  readonly #due = new Set<Writer>()
  /** Since when each has waited, longest first. */
  readonly #waiting = new Map<Writer, number>()
  #timer: NodeJS.Timeout | undefined
  #flushing = false
  #flushedAt = 0

  constructor(store: ChatStore, countRuns: () => number) {
    this.#store = store
    this.#countRuns = countRuns
  }

  /** Commits in this turn of the event loop. */
  now(writer: Writer): void {
    this.#due.add(writer)
    if (this.#flushing) return
    this.#flushing = true
    setImmediate(() => void this.#flush())
  }

  /** Commits after a short wait, in which the run's deltas can merge. */
  soon(writer: Writer): void {
    if (this.#waiting.has(writer)) return
    const time = performance.now()
    // After a lull, waiting would merge little, and cost one more waking of the process.
    if (time - this.#flushedAt >= lullMs && this.#waiting.size === 0) return this.now(writer)
    this.#waiting.set(writer, time)
    this.#timer ??= setTimeout(() => this.#release(), shortestWaitMs)
  }

  /** Each run waits its own time, so that sends spread out instead of stalling all at once. */
  #release(): void {
    const latest = performance.now() - (this.#waitMs() - shortestWaitMs)
    for (const [writer, since] of this.#waiting) {
      if (since > latest) break
      this.#waiting.delete(writer)
      this.now(writer)
    }
    const more = this.#waiting.size > 0
    this.#timer = more ? setTimeout(() => this.#release(), shortestWaitMs) : undefined
  }

  #waitMs(): number {
    return Math.min(longestWaitMs, Math.max(shortestWaitMs, this.#countRuns() * waitPerRunMs))
  }

  async #flush(): Promise<void> {
    const batch = new Map<RunWrite, Writer>()
    for (const writer of this.#due) {
      this.#waiting.delete(writer)
      const write = writer.takeWrite()
      if (write) batch.set(write, writer)
    }
    this.#due.clear()
    this.#flushedAt = performance.now()
    if (batch.size > 0) await this.#commit(batch)

    if (this.#due.size > 0) setImmediate(() => void this.#flush())
    else this.#flushing = false
  }

  async #commit(batch: Map<RunWrite, Writer>): Promise<void> {
    let accepted: Set<RunWrite>
    try {
      accepted = await this.#store.transaction((tables) => storeWrites(tables, [...batch.keys()]))
    } catch (error) {
      // A known failure is the store's. Any other may be one run's, which must not stop the rest.
      if (isFlowhostError(error) || batch.size === 1) {
        for (const writer of batch.values()) writer.lose(error)
      } else {
        for (const entry of batch) await this.#commit(new Map([entry]))
      }
      return
    }
    for (const [write, writer] of batch) {
      if (accepted.has(write)) writer.committed(write)
      else writer.lose()
    }
  }
}
