import type { Approvers } from '../core/approvers.ts'
import { FlowhostError } from '../core/error.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import type { Schema } from './schema.ts'

const typeBrand = Symbol.for('flowhost.event-type')
const instanceBrand = Symbol.for('flowhost.event')
declare const resultHint: unique symbol

/** One event, made by `WorkflowEvent.with`. */
export interface WorkflowEventData<T = unknown> {
  readonly data: T
}

export interface EventOptions<T = unknown> {
  /** Identifies the event, in snapshots too: two types with one name are the same event. */
  name?: string
  /** Shown in errors and drawings. Two types with one label stay two events. */
  debugLabel?: string
  /** Checked whenever the event is sent. */
  schema?: Schema<T>
  /** Comes from outside, so `validate` expects no step to produce it. */
  start?: boolean
  /** Ends the run, with its data as the result. */
  stop?: boolean
  /** Meant for whoever watches the run, so it needs no step to accept it. */
  streamOnly?: boolean
}

export interface EventTraits extends EventOptions {
  readonly key: string | symbol
  /** Grows with each type that this process makes. */
  readonly serial: number
  /** Set by `humanInputEvent`. */
  readonly asks?: boolean
  /** Set by `humanResponseEvent`. Returns the parsed answer, or throws. */
  readonly readAnswer?: (answer: unknown, asked: unknown) => Promise<unknown>
  /** Set by `humanResponseEvent`. */
  readonly approvers?: (asked: unknown) => Approvers[]
  /** Set by `externalEvent`. */
  readonly external?: boolean
  /** What someone outside the run must send for this event. */
  readonly inputSchema?: Schema<unknown>
  /** Its payload has a `delta`: one piece of a streamed text. */
  readonly isTextPiece?: boolean
  /** Rewrites the payload for the run's host, if the event starts no step and is only shown. */
  readonly shownAs?: (data: unknown) => unknown
}

/** One type of event, or several joined by `or`. */
export interface EventMatcher<T = unknown> {
  readonly members: readonly WorkflowEvent[]
  // Narrowing what already has this payload would leave `never` for a sibling type that shares it.
  include(event: WorkflowEventData<T>): boolean
  include(event: unknown): event is WorkflowEventData<T>
}

/** A type of event. */
export interface WorkflowEvent<T = unknown> extends EventMatcher<T> {
  readonly traits: EventTraits
  with(data: T): WorkflowEventData<T>
}

/** An event whose type tells what a run that starts with it results in. */
export interface StartEventData<T, Result> extends WorkflowEventData<T> {
  readonly [resultHint]?: Result
}

/** Annotate a start event with this to type the `result` of every run that it starts. */
export interface StartEvent<T, Result> extends WorkflowEvent<T> {
  with(data: T): StartEventData<T, Result>
}

/** The payload of an event type. */
export type PayloadOf<Matcher> = Matcher extends {
  include(event: unknown): event is WorkflowEventData<infer T>
}
  ? T
  : never

/** An instance of an event type. For `or`, a union that `include` can narrow. */
export type InstanceOf<Matcher> =
  Matcher extends EventUnion<infer Member>
    ? InstanceOf<Member>
    : Matcher extends WorkflowEvent<infer T>
      ? WorkflowEventData<T>
      : WorkflowEventData

export type InstancesOf<Matchers extends readonly unknown[]> = {
  -readonly [Position in keyof Matchers]: InstanceOf<Matchers[Position]>
}

export interface EventUnion<Member extends WorkflowEvent> extends EventMatcher<PayloadOf<Member>> {
  readonly members: readonly Member[]
  readonly union: true
}

class Instance<T> implements WorkflowEventData<T> {
  readonly data: T
  readonly #type: WorkflowEvent

  constructor(type: WorkflowEvent, data: T) {
    this.#type = type
    this.data = data
  }

  get [instanceBrand](): WorkflowEvent {
    return this.#type
  }
}

/** The type of an event, or undefined for any other value. */
export function eventSource(value: unknown): WorkflowEvent | undefined {
  return (value as { [instanceBrand]?: WorkflowEvent } | null | undefined)?.[instanceBrand]
}

export function isEvent(value: unknown): value is WorkflowEventData {
  return eventSource(value) !== undefined
}

export function isEventType(value: unknown): value is WorkflowEvent {
  return typeof value === 'object' && value !== null && typeBrand in value
}

export function typeOf(event: unknown): WorkflowEvent {
  const type = eventSource(event)
  if (type) return type
  throw new FlowhostError(
    'invalid_event',
    `Expected an event but got ${isEventType(event) ? 'an event type' : `a value of type ${typeof event}`}. Make one with someEvent.with(data).`,
  )
}

let typesMade = 0

export function defineEvent<T>(options: Omit<EventTraits, 'key' | 'serial'>): WorkflowEvent<T> {
  const key = options.name ?? Symbol(options.debugLabel)
  const members: WorkflowEvent[] = []
  const type: WorkflowEvent<T> = {
    traits: { ...options, key, serial: ++typesMade },
    members,
    with: (data) => new Instance(type, data),
    include: (event: unknown): event is WorkflowEventData<T> =>
      eventSource(event)?.traits.key === key,
  }
  members.push(type)
  // `members` is a cycle, which would break JSON.stringify of any event that carries a type.
  return Object.defineProperties(type, {
    members: { enumerable: false },
    traits: { enumerable: false },
    [typeBrand]: { value: true },
  })
}

/** Makes a type of event whose payload is `T`. */
export function workflowEvent<T = void>(options: EventOptions<T> = {}): WorkflowEvent<T> {
  const known = ['name', 'debugLabel', 'schema', 'start', 'stop', 'streamOnly']
  warnOfUnknownOptions('workflowEvent()', options, known)
  return defineEvent(options)
}

/** Matches an event of any of these types. */
export function or<const Types extends readonly WorkflowEvent[]>(
  ...types: Types
): EventUnion<Types[number]> {
  if (types.length === 0 || !types.every(isEventType)) {
    throw new FlowhostError('invalid_workflow', 'or() takes one or more event types.')
  }
  return {
    union: true,
    members: types,
    include: (event: unknown): event is WorkflowEventData<PayloadOf<Types[number]>> =>
      types.some((type) => type.include(event)),
  }
}

const subclassType = workflowEvent<unknown>({ name: 'WorkflowEvent', streamOnly: true })

/** A base for classes of stream-only events: `class Progress extends WorkflowEvent<Part> {}`. */
export const WorkflowEvent: new <T>(data: T) => WorkflowEventData<T> = class<
  T,
> extends Instance<T> {
  constructor(data: T) {
    super(subclassType, data)
  }
}

/** A ready-made first event, for use outside chat. */
export const startEvent = workflowEvent<unknown>({ name: 'startEvent', start: true })

/** A ready-made last event, for use outside chat. Its data is the run's result. */
export const stopEvent = workflowEvent<unknown>({ name: 'stopEvent', stop: true })
