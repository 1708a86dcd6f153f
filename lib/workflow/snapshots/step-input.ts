import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import type { Json } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import { typeOf } from '../event.ts'
import type { Snapshot } from '../host.ts'
import { parseWith } from '../schema.ts'
import { tagKey } from './built-in-codecs.ts'
import { Counterparts } from './counterparts.ts'
import { decodeEvent } from './decode-value.ts'
import { parseSnapshot, readSnapshot } from './read-snapshot.ts'

const json = z.custom<Json>()
const jobsSchema = z.array(
  z.object({ step: z.string(), events: z.array(z.object({ value: z.tuple([json, json]) })) }),
)

function findJob(snapshot: Snapshot, job: number): z.infer<typeof jobsSchema>[number] {
  const found = parseWith(jobsSchema, snapshot.jobs, 'invalid_snapshot', 'The snapshot')[job]
  if (found) return found
  throw new FlowhostError('invalid_snapshot', `The snapshot has no job ${job}.`)
}

/**
 * The data of each event that a job of a snapshot is to get, as JSON to edit. What JSON cannot
 * hold, such as a date, stands as `{ $, value }`, and comes back whole from `replaceInput`.
 */
export function stepInput(snapshot: Snapshot, job: number): Json[] {
  return structuredClone(findJob(snapshot, job).events.map(({ value: [, data] }) => data))
}

export function replaceInput(
  snapshot: Snapshot,
  job: number,
  input: readonly Json[],
  blueprint: Blueprint,
): Snapshot {
  const { step, events: before } = findJob(snapshot, job)
  if (!Array.isArray(input) || input.length !== before.length) {
    const message = `The input of "${step}" must be a list of ${before.length}: the data of each event that it accepts.`
    throw new FlowhostError('invalid_event', message)
  }
  const events = before.map(({ value: [type] }, slot) => ({
    [tagKey]: 'event',
    value: [type, input[slot]],
  }))

  const counterparts = new Counterparts(parseSnapshot(snapshot, blueprint).outline, blueprint)
  for (const stored of events) {
    const event = decodeEvent(stored, counterparts)
    const { schema } = typeOf(event).traits
    if (schema) parseWith(schema, event.data, 'invalid_event', `The input of "${step}"`)
  }
  const edited = { ...snapshot, jobs: (snapshot.jobs as Json[]).with(job, { step, events }) }
  readSnapshot(edited, blueprint)
  return edited
}
