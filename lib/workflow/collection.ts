import type { EventKey } from './blueprint.ts'
import { typeOf, type WorkflowEvent, type WorkflowEventData } from './event.ts'
import { emptyQueue, peek, push, type Queue, shift } from './queue.ts'

/** What a step has given to `collectEvents` and not yet got back. */
export interface Collection {
  readonly size: number
  readonly byType: ReadonlyMap<EventKey, Queue<WorkflowEventData>>
  /** The types that it asked for last. */
  readonly wanted: readonly WorkflowEvent[]
}

export const noCollection: Collection = { size: 0, byType: new Map(), wanted: [] }

export function addToCollection(
  { size, byType }: Collection,
  event: WorkflowEventData,
  wanted: readonly WorkflowEvent[] = [],
): Collection {
  const { key } = typeOf(event).traits
  const queue = push(byType.get(key) ?? emptyQueue, event)
  return { size: size + 1, byType: new Map(byType).set(key, queue), wanted }
}

/** One event for each wanted type, and what is left. Undefined while one is missing. */
export function takeWanted({
  size,
  byType,
  wanted,
}: Collection): { events: WorkflowEventData[]; rest: Collection } | undefined {
  const queues = new Map(byType)
  const events: WorkflowEventData[] = []
  for (const { traits } of wanted) {
    const queue = queues.get(traits.key)
    if (!queue?.size) return undefined
    events.push(peek(queue))
    queues.set(traits.key, shift(queue))
  }
  return { events, rest: { size: size - events.length, byType: queues, wanted } }
}
