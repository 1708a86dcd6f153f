import { Binary, ChevronRight, CircleDot, Play, Search, Sparkles, Wrench } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { DataView } from '../widgets/data-view.tsx'
import { formatDuration, type TraceRow } from './trace-layout.ts'

const icons = {
  run: Play,
  step: CircleDot,
  model: Sparkles,
  embedding: Binary,
  tool: Wrench,
  retrieval: Search,
}

const columns =
  'grid w-full grid-cols-[minmax(0,3fr)_minmax(0,1fr)_3.5rem_0.875rem] items-center gap-x-3 px-4 py-1.5 text-start @xl:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_3.5rem_0.875rem]'

const rowsAtOnce = 500

export function Timeline({ rows, totalMs }: { rows: TraceRow[]; totalMs: number }) {
  const [count, setCount] = useState(rowsAtOnce)
  if (rows.length === 0) return <p className="p-4 text-muted-foreground">No steps were recorded.</p>
  return (
    <ol
      aria-label="Timeline"
      tabIndex={0}
      className="max-h-112 overflow-y-auto py-2 -outline-offset-2"
    >
      {rows.slice(0, count).map((row, index) => (
        <Row key={index} row={row} totalMs={totalMs || 1} />
      ))}
      {rows.length > count && (
        <li className="px-2 pt-1">
          <Button size="xs" variant="ghost" onClick={() => setCount(count + rowsAtOnce)}>
            Show more of {rows.length.toLocaleString()}
          </Button>
        </li>
      )}
    </ol>
  )
}

function Row({ row, totalMs }: { row: TraceRow; totalMs: number }) {
  const [isOpen, setOpen] = useState(false)
  const payloads = Object.entries({
    Error: row.error,
    Input: row.input,
    Output: row.output,
  }).filter(([, value]) => value !== undefined)
  if (payloads.length === 0) {
    return (
      <li className={columns}>
        <Cells row={row} totalMs={totalMs} />
      </li>
    )
  }
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className={`${columns} -outline-offset-2 hover:bg-muted`}
      >
        <Cells row={row} totalMs={totalMs} />
        <ChevronRight
          aria-hidden
          className={`size-3.5 text-muted-foreground ${isOpen ? 'rotate-90' : ''}`}
        />
      </button>
      {isOpen && (
        <div className="grid gap-2 px-4 pt-1 pb-3">
          {payloads.map(([label, value]) => (
            <DataView key={label} label={label} value={value} />
          ))}
        </div>
      )}
    </li>
  )
}

function Cells({ row, totalMs }: { row: TraceRow; totalMs: number }) {
  const { kind, name, status, usage, offsetMs, durationMs, depth } = row
  const Icon = icons[kind]
  const isStep = kind === 'step' || kind === 'run'
  const colour = status === 'error' ? 'bg-destructive' : isStep ? 'bg-input' : 'bg-primary'
  const tokens = usage && `${(usage.inputTokens + usage.outputTokens).toLocaleString()} tokens`
  const width = `max(3px, ${(durationMs / totalMs) * 100}%)`
  const marginInlineStart = `min(100% - 3px, ${(offsetMs / totalMs) * 100}%)`
  return (
    <>
      <span
        className="flex min-w-0 items-center gap-2"
        style={{ paddingInlineStart: `${depth}rem` }}
      >
        <Icon role="img" aria-label={kind} className="size-3.5 shrink-0 text-muted-foreground" />
        <span className="truncate">{name}</span>
        <span className="shrink-0 text-xs text-muted-foreground">
          {status === 'success' ? tokens : status}
        </span>
      </span>
      <span className="block">
        <span
          className={`block h-1.5 rounded-full ${colour}`}
          style={{ width, marginInlineStart }}
        />
      </span>
      <span className="text-end text-xs whitespace-nowrap text-muted-foreground tabular-nums">
        {formatDuration(durationMs)}
      </span>
    </>
  )
}
