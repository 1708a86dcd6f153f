import type { TraceEntry } from '../../../lib/protocol/api.ts'
import { currentLocale, t } from '../text/text.ts'

const oneDecimal = { minimumFractionDigits: 1, maximumFractionDigits: 1 }

export interface TraceRow extends TraceEntry {
  offsetMs: number
  /** How many steps it is inside. */
  depth: number
}

/**
 * Puts entries on one axis, leaving out the time when nothing ran, such as a pause. Each follows
 * the step that it ran in.
 */
export function layOutTrace(trace: TraceEntry[]): { rows: TraceRow[]; totalMs: number } {
  const entries = trace.toSorted((a, b) => a.startedAt - b.startedAt || b.durationMs - a.durationMs)
  const ids = new Set(entries.map(({ id }) => id))
  const children = new Map<string | undefined, Omit<TraceRow, 'depth'>[]>()
  let skippedMs = 0
  let end = 0
  for (const entry of entries) {
    skippedMs += Math.max(0, entry.startedAt - end)
    end = Math.max(end, entry.startedAt + entry.durationMs)
    // A step that a crash cut off has no entry, though its calls do.
    const parent = ids.has(entry.parentId) ? entry.parentId : undefined
    const row = { ...entry, offsetMs: entry.startedAt - skippedMs }
    if (!children.get(parent)?.push(row)) children.set(parent, [row])
  }
  const rowsIn = (parent: string | undefined, depth: number): TraceRow[] =>
    (children.get(parent) ?? []).flatMap((row) => [
      // Entries of older runs have no ids.
      { ...row, depth: row.id || row.kind === 'step' ? depth : 1 },
      ...(row.id ? rowsIn(row.id, depth + 1) : []),
    ])
  return { rows: rowsIn(undefined, 0), totalMs: end - skippedMs }
}

export function formatDuration(ms: number): string {
  if (ms < 1) return t('<1 ms')
  if (ms < 999.5) return t('{ms} ms', { ms: Math.round(ms) })
  const seconds = (ms / 1000).toLocaleString(currentLocale(), oneDecimal)
  if (ms < 60_000) return t('{seconds} s', { seconds })
  const minutes = Math.floor(ms / 60_000)
  return t('{minutes} min {seconds} s', { minutes, seconds: Math.floor((ms % 60_000) / 1000) })
}
