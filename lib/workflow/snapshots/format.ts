import { z } from 'zod'
import type { WorkflowEventData } from '../event.ts'
import type { TakenPath } from '../graph.ts'
import type { OnceMemory } from '../once.ts'
import type { RunState } from '../run-state.ts'
import type { MailboxMemory } from '../waiting/mailbox.ts'
import { outlineSchema } from './outline.ts'

export const version = 2

/** All that a run is while no handler runs. */
export interface RunImage {
  flow: RunState
  state: unknown
  store: Map<string, unknown>
  once: OnceMemory
  mailbox: MailboxMemory
  path: TakenPath
  elapsedMs: number
  /** Made by `createContext`: events may come from outside at any time, so it never stalls. */
  openEnded: boolean
  stop?: WorkflowEventData
}

const count = z.number().int().nonnegative()
const values = z.array(z.unknown())
const entries = z.array(z.tuple([z.string(), z.unknown()]))
const pairs = z.array(z.tuple([z.string(), z.string()]))

const inEveryFormat = z.object({
  jobs: z.array(z.object({ step: z.string(), events: values })),
  barriers: z.array(z.object({ step: z.string(), slots: z.array(values), collected: values })),
  questions: entries,
  asked: count,
  started: count,
  state: z.unknown(),
  store: entries,
  once: entries,
  path: z.object({ labels: pairs, edges: pairs }),
  elapsedMs: count,
  openEnded: z.boolean(),
  stop: z.unknown().optional(),
})

export const format1Schema = inEveryFormat.extend({ fingerprint: pairs })

export const snapshotSchema = inEveryFormat.extend({
  outline: outlineSchema,
  interrupted: z.array(z.string()),
  waits: values,
  waited: count,
  listens: z.array(z.tuple([z.string(), count])),
  secret: z.string().optional(),
})

export type Stored = z.infer<typeof snapshotSchema>
