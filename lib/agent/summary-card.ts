import { randomUUID } from 'node:crypto'
import type { SummaryProgress } from '../llm/window/condense-history.ts'
import { builtInPart } from '../protocol/part-types.ts'
import { getContext, workflowEvent } from '../workflow/index.ts'

const progress = workflowEvent<unknown>({ name: 'summaryProgress', streamOnly: true })

/** Shows how the summing up of a long chat goes, as one card in the answer. */
export function summaryCard(): (card: SummaryProgress) => void {
  const id = randomUUID()
  return (card) => getContext().sendEvent(progress.with(builtInPart('event', card, id)))
}
