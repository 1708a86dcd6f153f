import { randomUUID } from 'node:crypto'
import type { SpanRecord, TokenUsage } from '../core/span.ts'
import { addToTotals, noTotals } from './totals.ts'

const keptSpans = 1000

/** Where a `rewindable` run can be continued so that a step runs again. */
export interface RewindPoint {
  /** The number that the host's `checkpoint` was given. */
  checkpoint: number
  /** For `stepInput` and `replaceInput`. Absent if the step's input came after the checkpoint. */
  job?: number
}

/** A span with its place in the run. */
export interface TraceSpan extends SpanRecord {
  /** Unique across resumes and crashes too. */
  id: string
  /** The step that it ran in, which ends later, or never if its process dies. */
  parentId?: string
  rewind?: RewindPoint
}

/** The latest spans of a run, and sums over all of them. */
export class Trace {
  readonly usage: TokenUsage = { inputTokens: 0, outputTokens: 0 }
  readonly totals = noTotals()
  readonly #keepsPayloads: boolean
  readonly #onSpan: (span: TraceSpan) => void
  readonly #outer?: (span: SpanRecord) => void
  readonly #idPrefix = randomUUID().slice(-12)
  #idCount = 0
  #spans: TraceSpan[] = []

  constructor(
    keepsPayloads: boolean,
    onSpan: (span: TraceSpan) => void,
    outer?: (span: SpanRecord) => void,
  ) {
    this.#keepsPayloads = keepsPayloads
    this.#onSpan = onSpan
    this.#outer = outer
  }

  get spans(): TraceSpan[] {
    return this.#spans.slice(-keptSpans)
  }

  nextId(): string {
    return `${this.#idPrefix}-${++this.#idCount}`
  }

  /** Adds what happened inside a step. A span of a run inside that step has its place already. */
  addChild(span: SpanRecord & Partial<TraceSpan>, parentId: string): void {
    const { rewind, ...child } = span
    this.add({ id: this.nextId(), parentId, ...child })
  }

  add(span: TraceSpan): void {
    if (span.usage) {
      this.usage.inputTokens += span.usage.inputTokens
      this.usage.outputTokens += span.usage.outputTokens
    }
    addToTotals(this.totals, span)
    if (this.#spans.length >= 2 * keptSpans) this.#spans = this.spans
    const hasPayloads = span.input !== undefined || span.output !== undefined
    const kept = hasPayloads && !this.#keepsPayloads ? withoutPayloads(span) : span
    this.#spans.push(kept)
    this.#onSpan(kept)
    this.#outer?.(span)
  }
}

function withoutPayloads({ input, output, ...span }: TraceSpan): TraceSpan {
  return span
}
