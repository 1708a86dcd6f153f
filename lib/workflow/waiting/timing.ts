import { z } from 'zod'
import { isRecord } from '../../core/json.ts'
import { isEvent, type WorkflowEventData } from '../event.ts'
import { parseWith } from '../schema.ts'

/** When to send an event: after a delay, or at a time. A time that has passed means now. */
export type Timing = ({ delayMs: number } | { at: Date | number | string }) & {
  /** Tells people what the run waits for. Default: the event's name. */
  label?: string
}

/** How long to wait for an answer or an outside event. */
export interface Deadline {
  timeoutMs?: number
  /** Sent when the time is up. Without it, the run fails with `wait_timeout`. */
  onTimeout?: WorkflowEventData
}

export interface ListenOptions extends Deadline {
  /** Tells people what the run waits for. Default: the event's name. */
  label?: string
}

/** Over 3,000 years, and still a valid date when added to today's. */
const milliseconds = z.number().max(1e14)
const notATime = 'expected a Date, milliseconds since 1970, or an ISO time with its zone'
const label = z.string().optional()

const timingSchema = z
  .strictObject({
    delayMs: milliseconds.optional(),
    at: z
      .union([z.date(), milliseconds, z.iso.datetime({ offset: true, error: notATime })], {
        error: notATime,
      })
      .optional(),
    label,
  })
  .refine(({ delayMs, at }) => (delayMs === undefined) !== (at === undefined), {
    error: 'give either delayMs or at',
  })

const deadlineFields = {
  timeoutMs: milliseconds.optional(),
  onTimeout: z
    .custom<WorkflowEventData>(isEvent, 'expected an event, such as timedOut.with(data)')
    .optional(),
}
const hasTime = z.refine<Deadline>(
  ({ timeoutMs, onTimeout }) => !onTimeout || timeoutMs !== undefined,
  'onTimeout needs timeoutMs',
)
const deadlineSchema = z.object(deadlineFields).check(hasTime)
const listenSchema = z.strictObject({ ...deadlineFields, label }).check(hasTime)

/** Splits the arguments of `sendEvent`. Something with `data` is left to be refused as an event. */
export function splitTiming(args: readonly (WorkflowEventData | Timing)[]): {
  events: readonly WorkflowEventData[]
  timing?: Timing
} {
  const last = args.at(-1)
  const isTimed = args.length > 1 && isRecord(last) && !('data' in last) && !('with' in last)
  const events = (isTimed ? args.slice(0, -1) : args) as readonly WorkflowEventData[]
  return { events, timing: isTimed ? (last as Timing) : undefined }
}

export function dueTime(timing: Timing, now: number): number {
  const { delayMs = 0, at } = parseWith(timingSchema, timing, 'invalid_event', 'The timer')
  return at === undefined ? after(delayMs, now) : Math.max(now, new Date(at).getTime() || 0)
}

export function after(delayMs: number, now: number): number {
  return now + Math.max(0, Math.ceil(delayMs))
}

export function readDeadline(question: unknown): Deadline {
  return parseWith(deadlineSchema, question, 'invalid_event', "The question's deadline")
}

export function readListenOptions(options: unknown): ListenOptions {
  return parseWith(listenSchema, options, 'invalid_event', 'The call of listenFor')
}
