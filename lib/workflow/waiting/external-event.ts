import { FlowhostError } from '../../core/error.ts'
import { warnOfUnknownOptions } from '../../core/unknown-options.ts'
import type { Blueprint } from '../blueprint.ts'
import { defineEvent, type WorkflowEvent, type WorkflowEventData } from '../event.ts'
import { parseWith, type Schema } from '../schema.ts'
import { isTokenFor } from './token.ts'

export interface ExternalEventOptions<T> {
  /** Identifies the event, in snapshots and in the URLs that wait for it. */
  name: string
  /** Parses the payload. One that does not fit is refused, and the wait stays open. */
  schema?: Schema<T>
}

/** Makes a type of event that another system sends. A step waits for it with `listenFor`. */
export function externalEvent<T = unknown>(options: ExternalEventOptions<T>): WorkflowEvent<T> {
  if (typeof options?.name !== 'string' || options.name === '') {
    throw new FlowhostError('invalid_workflow', 'externalEvent() needs a name.')
  }
  warnOfUnknownOptions('externalEvent()', options, ['name', 'schema'])
  return defineEvent({ name: options.name, inputSchema: options.schema, external: true })
}

export function toExternalEvent(type: WorkflowEvent, payload: unknown): WorkflowEventData {
  const { inputSchema, name } = type.traits
  const subject = `The payload of "${name}"`
  return type.with(
    inputSchema ? parseWith(inputSchema, payload, 'invalid_payload', subject) : payload,
  )
}

/** The event that a token was made for, whether or not a run is waiting for it. */
export function typeOfToken(token: string, { events }: Blueprint): WorkflowEvent | undefined {
  return [...events.values()].find(
    ({ traits }) => traits.external && isTokenFor(token, traits.name!),
  )
}

export function notAwaited(): FlowhostError {
  const message = 'Nothing waits at this URL: it has been used, its time is up, or it is wrong.'
  return new FlowhostError('not_awaited', message)
}
