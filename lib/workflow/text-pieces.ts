import { typeOf, type WorkflowEventData } from './event.ts'

export type Piece = WorkflowEventData<{ delta: string } & Record<string, unknown>>

/** Whether it is an event that carries one piece of a streamed text. */
export function isTextPiece(event: WorkflowEventData): event is Piece {
  const { data } = event as Partial<Piece>
  return typeOf(event).traits.isTextPiece === true && typeof data?.delta === 'string'
}

/** Whether `withDelta` could make `earlier` again from `later`. */
export function differInDeltaAlone(earlier: Piece, later: Piece): boolean {
  if (typeOf(earlier) !== typeOf(later)) return false
  const [a, b] = [earlier.data, later.data]
  for (const key in a) if (!(key in b)) return false
  for (const key in b) if (!(key in a) || (key !== 'delta' && a[key] !== b[key])) return false
  return true
}

export function withDelta(event: WorkflowEventData, delta: string): WorkflowEventData {
  return typeOf(event).with({ ...(event as Piece).data, delta })
}
