import type { WorkflowEventData } from './event.ts'
import { EventStream, type Failure, type Read, type Sink } from './event-stream.ts'

/** A place in the log. Links point forward only, so what no one can still read is freed. */
export interface Position {
  next?: Entry
}

interface Entry extends Position {
  event: WorkflowEventData
}

/** The events of one run, and the reads that follow them. */
export class EventLog {
  tail: Position = {}
  ended?: { failure?: Failure }
  readonly reads = new Set<LogRead>()

  append(event: WorkflowEventData): void {
    const entry: Entry = { event, next: undefined }
    this.tail = this.tail.next = entry
    if (this.reads.size > 0) for (const read of this.reads) read.catchUp()
  }

  end(failure?: Failure): void {
    this.ended = { failure }
    for (const read of this.reads) read.catchUp()
  }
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
    window.log.reads.add(this)
  }

  catchUp(): void {
    // A listener that sends an event comes back here; the loop below will reach that event.
    if (this.#current) return
    const { log, consumed, options } = this.#window
    try {
      while (this.#open && this.#position.next) {
        const entry = (this.#position = this.#current = this.#position.next)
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
    this.#window.log.reads.delete(this)
    for (const entry of this.#returned) this.#window.consumed.add(entry)
    this.#onEnd(failure)
  }
}
