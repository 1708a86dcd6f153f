import type { Graph, RunReport, TraceEntry } from '../../protocol/api.ts'
import type { WorkflowRun } from '../../workflow/index.ts'

/** What a run has done, over all its pauses and recoveries. */
export interface Report extends Pick<RunReport, 'trace' | 'usage'> {
  graph?: Graph
  /** Time spent working, which counts against the limit. */
  workMs: number
}

const maxEntries = 2000
const maxPayloadLength = 10_000

export function parseReport(stored: string | null): Report {
  if (stored !== null) return JSON.parse(stored)
  return { trace: [], usage: { inputTokens: 0, outputTokens: 0 }, workMs: 0 }
}

/** Adds this process's share. Payloads, the graph and unknown errors show in dev mode only. */
export function extendReport(
  before: Report,
  run: WorkflowRun<unknown, unknown> | undefined,
  { workMs, devMode }: { workMs: number; devMode: boolean },
): Report {
  if (!run) return { ...before, workMs: before.workMs + workMs }
  const entries = run.trace
    .slice(0, Math.max(0, maxEntries - before.trace.length))
    .map(({ input, output, error, ...entry }): TraceEntry => {
      return devMode ? { ...entry, error, input: preview(input), output: preview(output) } : entry
    })
  return {
    trace: [...before.trace, ...entries],
    usage: {
      inputTokens: before.usage.inputTokens + run.usage.inputTokens,
      outputTokens: before.usage.outputTokens + run.usage.outputTokens,
    },
    graph: devMode ? run.graph() : undefined,
    workMs: before.workMs + workMs,
  }
}

function preview(payload: unknown): unknown {
  try {
    const json: string | undefined = JSON.stringify(payload)
    if (json === undefined) return undefined
    return json.length > maxPayloadLength ? `${json.slice(0, maxPayloadLength)}…` : JSON.parse(json)
  } catch {
    return '(not JSON)'
  }
}
