import type { SpanRecord, TokenUsage } from '../core/span.ts'

export interface ModelUsage extends TokenUsage {
  kind: 'model' | 'embedding'
  model: string
  calls: number
  /** The calls whose tokens are unknown. Above 0, the token counts are a lower bound. */
  unknownCalls: number
}

/** Sums over all of a run's spans, as plain JSON. */
export interface Totals {
  /** Attempts of steps, those of workflows inside a step included. */
  steps: number
  toolCalls: number
  models: ModelUsage[]
}

export function noTotals(): Totals {
  return { steps: 0, toolCalls: 0, models: [] }
}

/** Changes `totals`. A host uses it on what `onSpan` gives, for totals that outlive a process. */
export function addToTotals(totals: Totals, { kind, name, usage }: SpanRecord): void {
  if (kind === 'step') totals.steps++
  if (kind === 'tool') totals.toolCalls++
  if (kind !== 'model' && kind !== 'embedding') return

  let row = totals.models.find((known) => known.kind === kind && known.model === name)
  if (!row) {
    row = { kind, model: name, calls: 0, unknownCalls: 0, inputTokens: 0, outputTokens: 0 }
    totals.models.push(row)
  }
  row.calls++
  if (!usage) row.unknownCalls++
  row.inputTokens += usage?.inputTokens ?? 0
  row.outputTokens += usage?.outputTokens ?? 0
}
