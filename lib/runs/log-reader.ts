import type { ChatStore } from '../db/chat-store.ts'
import type { LogPage } from '../db/log-table.ts'
import type { LiveLog } from './live-log.ts'

const rowsPerRead = 64

const rangeSize = 1e9
const rangeOf = (seq: number): number => Math.floor(seq / rangeSize)

/**
 * Each answer in a chat numbers its frames in a range of its own. So a reader who comes with the
 * last number of an earlier answer gets this one from its start.
 */
export function firstSeqAfter(earlierMessages: number): number {
  return earlierMessages * rangeSize + 1
}

/** The ranges from here up are for answers in the background, which have no place in their chat yet. */
const firstLateRange = 900_000

export function firstSeqOfLate(answerId: string): number {
  return (firstLateRange + (parseInt(answerId.slice(0, 4), 16) || 0)) * rangeSize + 1
}

/** Where a reader goes on in this answer. Numbers of late answers say nothing about any other. */
export function placeIn(answer: { answerId: string; background: number }, after: number): number {
  const range = rangeOf(after)
  const applies = answer.background
    ? range === rangeOf(firstSeqOfLate(answer.answerId))
    : range < firstLateRange
  return applies ? after : 0
}

export interface LogPosition {
  runId: string
  answerId: string
  /** The number of the last frame that the reader already has, or 0. */
  after: number
}

/** Takes a page at once, or returns false to leave it for later. */
export type Shortcut = (page: LogPage) => boolean

export interface LocalServer {
  /** The answer's log, while this server writes it. */
  findLive(): LiveLog | undefined
  hasClosed(): boolean
}

/** Follows one answer, whichever instance writes it and however often that changes. */
export class LogReader {
  readonly #store: ChatStore
  readonly #server: LocalServer
  readonly #position: LogPosition
  #live: LiveLog | undefined
  #closed = false
  #changed = false
  #waiting: { resume(): void; shortcut?: Shortcut } | undefined

  constructor(store: ChatStore, position: LogPosition, server: LocalServer) {
    this.#store = store
    this.#position = { ...position }
    this.#server = server
    this.#use(server.findLive())
  }

  /**
   * Waits for more of the answer. Gives nothing when the answer cannot be continued from this
   * position, because frames that were read have been voided or the reader was closed.
   *
   * While it waits, pages that only continue the answer are offered to `shortcut`. With many open
   * streams, the promises that would carry each page cost more than sending it.
   */
  async next(shortcut?: Shortcut): Promise<LogPage | undefined> {
    while (!this.#closed) {
      this.#changed = false
      const page = await this.#read()
      if (page === 'gone') return undefined
      if (page) return this.#advance(page)
      await this.#wait(shortcut)
    }
    return undefined
  }

  close(): void {
    this.#closed = true
    this.#unsubscribe()
    this.#wake()
  }

  #advance(page: LogPage): LogPage | undefined {
    const { after } = this.#position
    // A rewritten log skips a number, so that its readers can tell.
    const isNewToReader = after === 0 || rangeOf(after) < rangeOf(page.firstSeq)
    if (!isNewToReader && page.firstSeq !== after + 1) return undefined
    this.#position.after = page.firstSeq + page.frames.length - 1
    return page
  }

  async #read(): Promise<LogPage | 'gone' | undefined> {
    const { runId, answerId, after } = this.#position
    if (!this.#live || this.#live.abandoned) {
      const unread = this.#live?.read(after)
      if (unread) return unread
      if (this.#live?.abandoned?.error) throw this.#live.abandoned.error
      this.#use(this.#server.findLive())
    }
    if (this.#live) return this.#live.read(after)
    if (this.#server.hasClosed()) return 'gone'

    return this.#store.use(async ({ log, runs }) => {
      const page = await log.read(answerId, after, rowsPerRead)
      if (page || (await runs.isWriting(runId, answerId))) return page
      // It may have ended between the two queries.
      return (await log.read(answerId, after, rowsPerRead)) ?? 'gone'
    })
  }

  async #wait(shortcut?: Shortcut): Promise<void> {
    if (this.#changed) return
    const timer = this.#live ? undefined : setTimeout(this.#wake, this.#store.pollMs)
    await new Promise<void>((resume) => (this.#waiting = { resume, shortcut }))
    clearTimeout(timer)
  }

  readonly #wake = (): void => {
    if (this.#passOn()) return
    this.#changed = true
    this.#waiting?.resume()
    this.#waiting = undefined
  }

  /** Tells whether the shortcut has taken all that is new. */
  #passOn(): boolean {
    const shortcut = this.#waiting?.shortcut
    if (!shortcut || !this.#live || this.#live.abandoned || this.#closed) return false
    for (let page; (page = this.#live.read(this.#position.after));) {
      if (page.ending || page.firstSeq !== this.#position.after + 1 || !shortcut(page)) return false
      this.#position.after += page.frames.length
    }
    return true
  }

  #use(live: LiveLog | undefined): void {
    this.#unsubscribe()
    this.#live = live
    if (live) live.listeners.add(this.#wake)
    else this.#store.news.on(this.#position.answerId, this.#wake)
  }

  #unsubscribe(): void {
    this.#live?.listeners.delete(this.#wake)
    this.#store.news.off(this.#position.answerId, this.#wake)
  }
}
