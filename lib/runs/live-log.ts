import type { AnswerEnding, LogPage } from '../db/log-table.ts'

/** A slow reader takes this many characters at a time, so it never holds a second copy. */
const pageSize = 64 * 1024

/** The committed state of an answer's log. `frames` may already hold more than `count`. */
export interface LogState {
  firstSeq: number
  frames: readonly string[]
  count: number
  ending?: AnswerEnding
}

/** The log of an answer that this process is writing, so its readers need not query for it. */
export class LiveLog {
  readonly listeners = new Set<() => void>()
  /** Set once this process has stopped writing an answer that has not ended. */
  abandoned: { error?: unknown } | undefined
  #state: LogState | undefined

  publish(state: LogState): void {
    this.#state = state
    this.#announce()
  }

  abandon(error?: unknown): void {
    this.abandoned = { error }
    this.#announce()
  }

  /** The frames that follow number `after`, if there are any or the answer has ended. */
  read(after: number): LogPage | undefined {
    if (!this.#state) return undefined
    const { firstSeq, frames, count, ending } = this.#state
    const start = Math.min(count, Math.max(0, after + 1 - firstSeq))
    let end = start
    for (let size = 0; end < count && size < pageSize; end++) size += frames[end]?.length ?? 0
    if (end === start && !ending) return undefined
    return {
      firstSeq: firstSeq + start,
      frames: frames.slice(start, end),
      ending: end === count ? ending : undefined,
    }
  }

  #announce(): void {
    for (const listener of this.listeners) listener()
  }
}
