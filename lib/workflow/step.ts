import { FlowhostError } from '../core/error.ts'
import {
  type EventMatcher,
  isEventType,
  type WorkflowEvent,
  type WorkflowEventData,
} from './event.ts'

export interface RetryPolicy {
  /** How often the step may run in all, the first time included. */
  attempts: number
  /** The wait before the second attempt. Default: 0. */
  delayMs?: number
  /** Multiplies each further wait. Default: 2. */
  backoff?: number
  /** The longest wait. Default: 30 seconds, or `delayMs` if that is longer. */
  maxDelayMs?: number
}

export interface StepOptions<
  Accepts extends readonly EventMatcher[] = readonly EventMatcher[],
  Emits extends readonly WorkflowEvent[] = readonly WorkflowEvent[],
> {
  /** The step runs once it has one event for each entry. */
  accepts: Accepts
  /** What the step may return or send to other steps. Read by `validate` and the drawings. */
  emits?: Emits
  /** The most calls of this step at a time. Default: no limit. */
  numWorkers?: number
  retry?: RetryPolicy
  /** Milliseconds for each attempt. */
  timeout?: number
  /**
   * With `false`, the handler's `stream` starts when it is first used, so that the events until
   * then need not be kept in memory. Default: `true`.
   */
  keepEvents?: boolean
}

export type StepReturn<Event> = Event | readonly Event[] | null | undefined | void

/** What a handler may return: an event, several, or nothing. */
export type StepOutput<Event = WorkflowEventData> =
  StepReturn<Event> | PromiseLike<StepReturn<Event>>

export type Handler = (...events: WorkflowEventData[]) => unknown

export interface Step extends StepOptions {
  name: string
  handler: Handler
  /** Only for a step that is named after its position. Its stack tells where it was added. */
  origin?: Error
}

export function retryDelay(policy: RetryPolicy, failures: number): number {
  const { delayMs = 0, backoff = 2, maxDelayMs = Math.max(delayMs, 30_000) } = policy
  return delayMs && Math.min(delayMs * backoff ** (failures - 1), maxDelayMs)
}

const isCount = (value: number): boolean =>
  value === Infinity || (Number.isInteger(value) && value >= 1)

const isMatcher = (value?: Partial<EventMatcher>): boolean =>
  Array.isArray(value?.members) && value.members.every(isEventType)

function problemWith(step: Step): string | undefined {
  const { name, handler, accepts, emits = [], numWorkers = 1, timeout = 1, retry } = step
  if (typeof name !== 'string' || name === '') return 'needs a name'
  if (typeof handler !== 'function') return 'needs a function as its handler'
  if (!Array.isArray(accepts) || accepts.length === 0 || !accepts.every(isMatcher)) {
    return 'must accept a list of one or more event types, such as [startEvent]'
  }
  if (!Array.isArray(emits) || !emits.every(isEventType)) return 'must emit a list of event types'
  if (!isCount(numWorkers)) return 'needs a whole number from 1 up as numWorkers'
  if (!(timeout > 0)) return 'needs a timeout above 0 milliseconds'
  if (retry && !isCount(retry.attempts)) return 'needs a whole number from 1 up as retry.attempts'
  if (retry && !(retryDelay(retry, 2) >= 0)) return 'needs retry delays of 0 or more'
  return undefined
}

export function checkStep(step: Step): Step {
  const problem = problemWith(step)
  if (problem) throw new FlowhostError('invalid_workflow', `The step "${step.name}" ${problem}.`)
  return step
}
