import { messageOf } from '../core/error.ts'
import type { EventMatcher, InstanceOf, WorkflowEventData } from './event.ts'

/** Receives the items of one read of a stream. */
export interface Sink<T> {
  /** Returns false once it wants no more. */
  next(item: T, read: Read): boolean
  /** Asked when nothing else can happen: has a condition come true since the last item? */
  isSatisfied?(): boolean
}

/** One read of a stream, from its first item to `close`. */
export interface Read {
  /** Marks the current event as returned to the reader. */
  consume(): void
  /** Tells the run whether the reader can go on without another event. */
  setWaiting(waiting: boolean): void
  close(): void
}

export type Failure = { error: unknown }

/** Starts a read. `onEnd` is called once, possibly before this returns. */
export type Source<T> = (sink: Sink<T>, onEnd: (failure?: Failure) => void) => Read

export type EventTest<T> = EventMatcher | ((item: T) => unknown)

const toPredicate = <T>(test: EventTest<T>): ((item: T) => unknown) =>
  typeof test === 'function' ? test : (item) => test.include(item)

/**
 * The events of a run, in order. Predicates run at the moment that an event is sent, so they see
 * `state` as its sender left it.
 */
export class EventStream<T = WorkflowEventData> implements AsyncIterable<T> {
  readonly #source: Source<T>

  constructor(source: Source<T>) {
    this.#source = source
  }

  filter<Matcher extends EventMatcher>(type: Matcher): EventStream<InstanceOf<Matcher>>
  filter<Kept extends T>(predicate: (item: T) => item is Kept): EventStream<Kept>
  filter(predicate: (item: T) => unknown): EventStream<T>
  filter(test: EventTest<T>): EventStream<unknown> {
    const keeps = toPredicate(test)
    return this.#pipe<T>((sink) => ({
      ...sink,
      next: (item, read) => !keeps(item) || sink.next(item, read),
    }))
  }

  map<Mapped>(transform: (item: T) => Mapped): EventStream<Mapped> {
    return this.#pipe((sink) => ({
      ...sink,
      next: (item, read) => sink.next(transform(item), read),
    }))
  }

  /** Ends with the first item that matches, which is included. */
  until(test: EventTest<T>): EventStream<T> {
    if (typeof test !== 'function' || test.length > 0) return this.#endWith(toPredicate(test))
    // Older programs give their conditions on `state` to `until`. Asking twice tells one from a
    // counter, such as () => ++seen === 3.
    const condition = test as () => unknown
    return this.#endWith(condition, () => condition() && condition())
  }

  /** Ends once `condition` holds. It is asked after each item, and when nothing else can run. */
  untilTrue(condition: () => unknown): EventStream<T> {
    return this.#endWith(() => condition(), condition)
  }

  take(count: number): EventStream<T> {
    return new EventStream((sink, onEnd) => {
      let left = count
      const next: Sink<T>['next'] = (item, read) => left > 0 && sink.next(item, read) && --left > 0
      const read = this.#source({ ...sink, next }, onEnd)
      if (count <= 0) read.close()
      return read
    })
  }

  toArray(): Promise<T[]> {
    const items: T[] = []
    return this.#drain(
      (item) => items.push(item),
      () => items,
    )
  }

  /** The first event of this type. Undefined if the run stops without one. */
  untilEvent<Matcher extends EventMatcher>(
    type: Matcher,
  ): Promise<InstanceOf<Matcher> | undefined> {
    let found: InstanceOf<Matcher> | undefined
    return this.filter(type)
      .take(1)
      .#drain(
        (event) => (found = event),
        () => found,
      )
  }

  /** Calls `visit` for each item as it is sent, without awaiting it. */
  forEach(visit: (item: T) => unknown): Promise<void> {
    return this.#drain(visit, () => undefined)
  }

  /** Calls `listener` for each event of this type, until the returned function is called. */
  on<Matcher extends EventMatcher>(
    type: Matcher,
    listener: (event: InstanceOf<Matcher>) => unknown,
  ): () => void {
    const next = (event: InstanceOf<Matcher>): boolean => {
      try {
        listener(event)
      } catch (error) {
        // No promise can carry this error, and it must not land in whoever sent the event.
        process.emitWarning(`A stream listener threw: ${messageOf(error)}`)
      }
      return true
    }
    const read = this.filter(type).#source({ next }, () => {})
    return () => read.close()
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T, void> {
    let buffer: T[] = []
    let end: { failure?: Failure } | undefined
    let wake: (() => void) | undefined
    const read = this.#read(
      (item, read) => {
        buffer.push(item)
        read.setWaiting(false)
        wake?.()
      },
      (failure) => {
        end = { failure }
        wake?.()
      },
    )
    try {
      while (buffer.length > 0 || !end) {
        if (buffer.length === 0) {
          read.setWaiting(true)
          await new Promise<void>((resolve) => (wake = resolve))
        }
        const items = buffer
        buffer = []
        for (const item of items) yield item
      }
      if (end.failure) throw end.failure.error
    } finally {
      read.close()
    }
  }

  #endWith(isLast: (item: T) => unknown, isSatisfied?: () => unknown): EventStream<T> {
    return this.#pipe((sink) => ({
      next: (item, read) => sink.next(item, read) && !isLast(item),
      isSatisfied: () => Boolean(isSatisfied?.() || sink.isSatisfied?.()),
    }))
  }

  #pipe<Out>(wrap: (sink: Sink<Out>) => Sink<T>): EventStream<Out> {
    return new EventStream((sink, onEnd) => this.#source(wrap(sink), onEnd))
  }

  #read(visit: (item: T, read: Read) => unknown, onEnd: (failure?: Failure) => void): Read {
    const next = (item: T, read: Read): boolean => {
      read.consume()
      visit(item, read)
      return true
    }
    return this.#source({ next }, onEnd)
  }

  #drain<Result>(visit: (item: T) => unknown, result: () => Result): Promise<Result> {
    let read: Read
    const promise = new WatchedPromise<Result>((resolve, reject) => {
      read = this.#read(
        (item) => visit(item),
        (failure) => (failure ? reject(failure.error) : resolve(result())),
      )
    })
    promise.catch(() => {})
    promise.onAwait = () => read.setWaiting(true)
    return promise
  }
}

/** A handler may start a read and await it much later. Only from then on is it waiting. */
class WatchedPromise<T> extends Promise<T> {
  onAwait?: () => void

  override then<Value = T, Reason = never>(
    onValue?: ((value: T) => Value | PromiseLike<Value>) | null,
    onError?: ((error: unknown) => Reason | PromiseLike<Reason>) | null,
  ): Promise<Value | Reason> {
    this.onAwait?.()
    return super.then(onValue, onError)
  }
}
