import { FlowhostError } from '../../core/error.ts'
import type { WorkflowEvent, WorkflowEventData } from '../event.ts'
import type { Wait } from '../host.ts'
import { toJsonSchema } from '../schema.ts'

/** A wait as the reducer holds it, before it has an id. */
export type NewWait = {
  readonly label: string
  /** Sent at `dueAt`. Without it, that time fails the run. */
  readonly onDue?: WorkflowEventData
} & (
  | { readonly kind: 'timer'; readonly dueAt: number }
  | { readonly kind: 'deadline'; readonly dueAt: number; readonly questionId: string }
  | {
      readonly kind: 'event'
      readonly dueAt?: number
      readonly token: string
      readonly type: WorkflowEvent
    }
)

export type NewEventWait = Extract<NewWait, { kind: 'event' }>
export type OpenWait = NewWait & { readonly id: string }
export type EventWait = Extract<OpenWait, { kind: 'event' }>

export function describeWait({ onDue, ...wait }: OpenWait): Wait {
  if (wait.kind !== 'event') return wait
  const { type, dueAt, ...rest } = wait
  const schema = toJsonSchema(type.traits.inputSchema)
  return { ...rest, ...(dueAt !== undefined && { dueAt }), ...(schema && { schema }) }
}

export function findEventWait(waits: readonly OpenWait[], token: string): EventWait | undefined {
  return waits.find((wait): wait is EventWait => wait.kind === 'event' && wait.token === token)
}

/** Infinity if nothing has a time. */
export function earliest(waits: readonly { dueAt?: number }[]): number {
  return waits.reduce((time, { dueAt = Infinity }) => Math.min(time, dueAt), Infinity)
}

export function isOverdue({ dueAt = Infinity }: OpenWait): boolean {
  return dueAt <= Date.now()
}

export function timedOut({ kind, label }: OpenWait): FlowhostError {
  const awaited = kind === 'deadline' ? `an answer to "${label}"` : `"${label}"`
  const message = `The run waited for ${awaited} until its time was up. Give it an onTimeout to go on instead.`
  return new FlowhostError('wait_timeout', message)
}
