import { clip } from '../../core/clip.ts'
import type { Graph, RunReport, TraceEntry } from '../../protocol/api.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import type { TraceSpan } from '../../workflow/trace.ts'

/** What is stored of a run besides its spans, over all its pauses and recoveries. */
export interface Report {
  /** Time spent working. */
  workMs: number
  /** How much of that came before a retry, which gets the whole time limit again. */
  forgivenMs?: number
  steps?: number
  graph?: Graph
  /** The files that its searches and tools have drawn on. */
  documents?: string[]
  /** Format 1 kept a run's spans and its tokens here. */
  trace?: TraceEntry[]
  usage?: { inputTokens: number; outputTokens: number }
}

/** Later steps are counted, and not listed. Calls of models and tools are always listed. */
const listedSteps = 10_000
const stepsWithPayloads = 2000
const maxPayloadLength = 10_000

export function parseReport(stored: string | null): Report {
  return stored === null ? { workMs: 0 } : JSON.parse(stored)
}

/** Adds this process's share to a run's report and trace. Payloads and errors are kept in dev mode only. */
export class Reporter {
  readonly #held: HeldRun
  readonly #devMode: boolean
  readonly #earlier: Report
  readonly #startedAt = Date.now()
  #steps: number
  readonly documents: Set<string>
  /** The last chat model that this answer called: the one that wrote it, or that failed it. */
  model: string | undefined

  constructor(held: HeldRun, devMode: boolean) {
    this.#held = held
    this.#devMode = devMode
    this.#earlier = parseReport(held.record.report)
    this.documents = new Set(this.#earlier.documents)
    this.#steps = this.#earlier.steps ?? this.#earlier.trace?.filter(isStep).length ?? 0
  }

  /** The work so far that counts against the time limit. */
  get countedMs(): number {
    return this.#earlier.workMs - (this.#earlier.forgivenMs ?? 0)
  }

  /** How long this process has worked on the answer. */
  get ownMs(): number {
    return Date.now() - this.#startedAt
  }

  add({ input, output, error, ...span }: TraceSpan): void {
    if (span.kind === 'model') this.model = span.name
    if (isStep(span) && ++this.#steps > listedSteps) return
    const showsPayloads = this.#devMode && this.#steps <= stepsWithPayloads
    this.#held.addSpan(
      showsPayloads ? { ...span, error, input: preview(input), output: preview(output) } : span,
    )
  }

  report(graph = this.#earlier.graph): Report {
    const workMs = this.#earlier.workMs + this.ownMs
    return { ...this.#earlier, workMs, steps: this.#steps, graph, documents: [...this.documents] }
  }
}

/** What `GET /api/runs/:id` says of a run's work. */
export function describeWork(
  { workMs, steps, graph, trace: earlier = [], usage: counted }: Report,
  spans: TraceEntry[],
): Pick<RunReport, 'workMs' | 'steps' | 'usage' | 'trace' | 'graph'> {
  const trace = [...earlier, ...spans]
  const calls = spans.filter(({ kind }) => kind === 'model' || kind === 'embedding')
  const known = [counted, ...calls.map(({ usage }) => usage)].flatMap((usage) => usage ?? [])
  // A call that failed has mostly used nothing, and says nothing about the model's reporting.
  const unknownCalls = calls.filter(
    ({ kind, usage, status }) => kind === 'model' && !usage && status !== 'error',
  ).length
  const isUnknown =
    unknownCalls > 0 && !calls.some(({ kind, usage }) => kind === 'model' && usage) && !counted
  const sum = (field: 'inputTokens' | 'outputTokens'): number | null =>
    isUnknown ? null : known.reduce((total, usage) => total + usage[field], 0)
  return {
    workMs,
    steps: Math.max(steps ?? 0, trace.filter(isStep).length),
    usage: {
      inputTokens: sum('inputTokens'),
      outputTokens: sum('outputTokens'),
      unknownCalls: unknownCalls || undefined,
    },
    trace,
    graph,
  }
}

function isStep({ kind }: Pick<TraceEntry, 'kind'>): boolean {
  return kind === 'step'
}

function preview(payload: unknown): unknown {
  try {
    const json: string | undefined = JSON.stringify(payload)
    if (json === undefined) return undefined
    return json.length > maxPayloadLength ? clip(json, maxPayloadLength) : JSON.parse(json)
  } catch {
    return '(not JSON)'
  }
}
