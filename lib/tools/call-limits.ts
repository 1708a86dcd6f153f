import { type ToolFailure, toolFailure } from './tool-failure.ts'

export interface ToolLimits {
  /** The most calls in one run, of all tools together. */
  maxCalls?: number
  /** The most calls of one tool in one run: one number for all, or numbers by name. */
  maxCallsPerTool?: number | Record<string, number>
  /** Milliseconds for a tool that has no timeout of its own. Default: 5 minutes. */
  timeout?: number
}

/** A run's calls so far, by tool name. A snapshot can hold it, so limits survive a pause. */
export type CallCounts = Map<string, number>

/** Counts one call, or says which limit it would pass. */
export function countCall(
  name: string,
  counts: CallCounts,
  { maxCalls = Infinity, maxCallsPerTool = Infinity }: ToolLimits,
): ToolFailure | undefined {
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0)
  if (total >= maxCalls) {
    return toolFailure('run-limit-exceeded', `This run has used all ${maxCalls} of its tool calls.`)
  }
  const used = counts.get(name) ?? 0
  const limit = typeof maxCallsPerTool === 'number' ? maxCallsPerTool : maxCallsPerTool[name]
  if (limit !== undefined && used >= limit) {
    return toolFailure('run-limit-exceeded', `This run has used all ${limit} calls of ${name}.`)
  }
  counts.set(name, used + 1)
  return undefined
}

const rememberedRuns = 10_000

/** Counts for callers that keep none themselves. Nothing says when a run ends, so old ones lapse. */
export class CountsByRun {
  readonly #runs = new Map<string, CallCounts>()

  get(runId: string | undefined): CallCounts {
    if (runId === undefined) return new Map()
    const counts = this.#runs.get(runId) ?? new Map()
    this.#runs.delete(runId)
    this.#runs.set(runId, counts)
    if (this.#runs.size > rememberedRuns) this.#runs.delete(this.#runs.keys().next().value!)
    return counts
  }
}
