import type { WorkflowEventData } from './event.ts'
import { EventStream, type Failure, type Read, type Sink } from './event-stream.ts'
import { differInDeltaAlone, isTextPiece, type Piece, withDelta } from './text-pieces.ts'

/** A place in the log. Links point forward only, so what no one can still read is freed. */
export interface Position {
  next?: Entry
}

interface Entry extends Position {
  event: WorkflowEventData
  /** The `delta` of each event that came just before `event`, and was like it in all else. */
  earlierDeltas?: string[]
}

/**
 * The events of one run, and the reads that follow them. A step keeps its events in case it reads
 * them later, and few ever do. So the pieces of a text share one entry until they are read.
 */
export class EventLog {
  ended?: { failure?: Failure }
  readonly #reads = new Set<LogRead>()
  #tail: Position = {}
  /** The last entry, while it may take more pieces: nobody has read it, or marked its place. */
  #growing?: Entry & { event: Piece }

  /** The place after the latest event. */
  mark(): Position {
    this.#growing = undefined
    return this.#tail
  }

  follow(read: LogRead): void {
    this.#growing = undefined
    this.#reads.add(read)
  }

  unfollow(read: LogRead): void {
    this.#reads.delete(read)
  }

  append(event: WorkflowEventData): void {
    if (this.#reads.size === 0 && isTextPiece(event)) return this.#appendPiece(event)
    this.#growing = undefined
    this.#link({ event, next: undefined })
    for (const read of this.#reads) read.catchUp()
  }

  end(failure?: Failure): void {
    this.ended = { failure }
    for (const read of this.#reads) read.catchUp()
  }

  #appendPiece(event: Piece): void {
    const last = this.#growing
    if (!last || !differInDeltaAlone(last.event, event)) {
      return this.#link((this.#growing = { event, next: undefined }))
    }
    last.earlierDeltas ??= []
    last.earlierDeltas.push(last.event.data.delta)
    last.event = event
  }

  #link(entry: Entry): void {
    this.#tail = this.#tail.next = entry
  }
}

/** Gives each event of a shared entry its own first. */
function entryAfter(position: Position): Entry | undefined {
  const last = position.next
  if (!last?.earlierDeltas) return last
  const prepend = (next: Entry, delta: string): Entry => ({
    event: withDelta(last.event, delta),
    next,
  })
  position.next = last.earlierDeltas.reduceRight(prepend, last)
  last.earlierDeltas = undefined
  return position.next
}

export interface WindowOptions {
  /** An event that one finished read has returned is hidden from later reads. */
  consuming?: boolean
  /** The reads end quietly when the run fails. */
  quiet?: boolean
  onRead?(): void
  onWait?(): void
}

/** The log from some position on, as one handler or caller sees it. */
export class LogWindow {
  readonly stream: EventStream
  readonly reads = new Set<LogRead>()
  readonly consumed = new WeakSet<Entry>()
  readonly log: EventLog
  readonly options: WindowOptions
  #closed?: { failure?: Failure }

  constructor(log: EventLog, start: Position, options: WindowOptions = {}) {
    this.log = log
    this.options = options
    this.stream = new EventStream((sink, onEnd) => {
      const read = new LogRead(this, start, sink, onEnd)
      if (this.#closed) read.close(this.#closed.failure)
      options.onRead?.()
      read.catchUp()
      return read
    })
  }

  get isWaiting(): boolean {
    for (const read of this.reads) if (read.waiting) return true
    return false
  }

  /** Ends the reads whose condition has come true without an event. Tells whether any did. */
  endSatisfiedReads(): boolean {
    const before = this.reads.size
    for (const read of this.reads) read.endIfSatisfied()
    return this.reads.size < before
  }

  close(failure?: Failure): void {
    this.#closed = { failure }
    for (const read of this.reads) read.close(failure)
  }
}

class LogRead implements Read {
  waiting = false
  readonly #window: LogWindow
  readonly #sink: Sink<WorkflowEventData>
  readonly #onEnd: (failure?: Failure) => void
  readonly #returned: Entry[] = []
  #position: Position
  #current?: Entry
  #open = true

  constructor(
    window: LogWindow,
    start: Position,
    sink: Sink<WorkflowEventData>,
    onEnd: (failure?: Failure) => void,
  ) {
    this.#window = window
    this.#position = start
    this.#sink = sink
    this.#onEnd = onEnd
    window.reads.add(this)
    window.log.follow(this)
  }

  catchUp(): void {
    // A listener that sends an event comes back here; the loop below will reach that event.
    if (this.#current) return
    const { log, consumed, options } = this.#window
    try {
      for (let entry; this.#open && (entry = entryAfter(this.#position));) {
        this.#position = this.#current = entry
        if (!consumed.has(entry) && !this.#sink.next(entry.event, this)) this.close()
      }
    } catch (error) {
      this.close({ error })
    }
    this.#current = undefined
    if (log.ended) this.close(options.quiet ? undefined : log.ended.failure)
  }

  endIfSatisfied(): void {
    try {
      if (this.#sink.isSatisfied?.()) this.close()
    } catch (error) {
      this.close({ error })
    }
  }

  consume(): void {
    if (this.#window.options.consuming && this.#current) this.#returned.push(this.#current)
  }

  setWaiting(waiting: boolean): void {
    this.waiting = waiting
    if (waiting && this.#open) this.#window.options.onWait?.()
  }

  close(failure?: Failure): void {
    if (!this.#open) return
    this.#open = false
    this.#window.reads.delete(this)
    this.#window.log.unfollow(this)
    for (const entry of this.#returned) this.#window.consumed.add(entry)
    this.#onEnd(failure)
  }
}
