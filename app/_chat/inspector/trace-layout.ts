import type { TraceEntry } from '../../../lib/protocol/api.ts'

export interface TraceRow extends TraceEntry {
  offsetMs: number
}

/** Puts entries in order on one axis, leaving out the time when nothing ran, such as a pause. */
export function layOutTrace(trace: TraceEntry[]): { rows: TraceRow[]; totalMs: number } {
  const entries = trace.toSorted((a, b) => a.startedAt - b.startedAt || b.durationMs - a.durationMs)
  let skippedMs = 0
  let end = 0
  const rows = entries.map((entry) => {
    skippedMs += Math.max(0, entry.startedAt - end)
    end = Math.max(end, entry.startedAt + entry.durationMs)
    return { ...entry, offsetMs: entry.startedAt - skippedMs }
  })
  return { rows, totalMs: end - skippedMs }
}

export function formatDuration(ms: number): string {
  if (ms < 1) return '<1 ms'
  if (ms < 999.5) return `${Math.round(ms)} ms`
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`
}
