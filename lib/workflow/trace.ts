import type { SpanRecord, TokenUsage } from '../core/span.ts'

const keptSpans = 1000

/** The latest spans of a run, and the tokens that all of its spans used. */
export class Trace {
  readonly usage: TokenUsage = { inputTokens: 0, outputTokens: 0 }
  readonly #keepsPayloads: boolean
  readonly #outer?: (span: SpanRecord) => void
  #spans: SpanRecord[] = []

  constructor(keepsPayloads: boolean, outer?: (span: SpanRecord) => void) {
    this.#keepsPayloads = keepsPayloads
    this.#outer = outer
  }

  get spans(): SpanRecord[] {
    return this.#spans.slice(-keptSpans)
  }

  readonly add = (span: SpanRecord): void => {
    if (span.usage) {
      this.usage.inputTokens += span.usage.inputTokens
      this.usage.outputTokens += span.usage.outputTokens
    }
    if (this.#spans.length >= 2 * keptSpans) this.#spans = this.spans
    const hasPayloads = span.input !== undefined || span.output !== undefined
    this.#spans.push(hasPayloads && !this.#keepsPayloads ? withoutPayloads(span) : span)
    this.#outer?.(span)
  }
}

function withoutPayloads({ input, output, ...span }: SpanRecord): SpanRecord {
  return span
}
