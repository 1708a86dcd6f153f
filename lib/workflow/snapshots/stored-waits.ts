import { z } from 'zod'
import type { Json } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import { isEvent, isEventType, type WorkflowEvent, type WorkflowEventData } from '../event.ts'
import { parseWith } from '../schema.ts'
import type { OpenWait } from '../waiting/open-wait.ts'
import type { Counterparts } from './counterparts.ts'
import { decodeValue } from './decode-value.ts'
import { encodeValue } from './encode-value.ts'

const event = z.custom<WorkflowEventData>(isEvent)
const wait = z.object({
  id: z.string(),
  label: z.string(),
  dueAt: z.number(),
  onDue: event.optional(),
})

const waitSchema = z.discriminatedUnion('kind', [
  wait.extend({ kind: z.literal('timer'), onDue: event }),
  wait.extend({ kind: z.literal('deadline'), questionId: z.string() }),
  wait.extend({
    kind: z.literal('event'),
    dueAt: z.number().optional(),
    token: z.string(),
    type: z.custom<WorkflowEvent>(isEventType),
  }),
])

export function writeWait(open: OpenWait, blueprint: Blueprint): Json {
  return encodeValue(open, blueprint, `(wait for "${open.label}")`)
}

export function readWait(stored: unknown, counterparts: Counterparts): OpenWait {
  return parseWith(
    waitSchema,
    decodeValue(stored, counterparts),
    'invalid_snapshot',
    'A saved wait',
  )
}
