import { Binary, ChevronRight, CircleDot, Play, Search, Sparkles, Wrench } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { plural, t } from '../text/text.ts'
import { DataView } from '../widgets/data-view.tsx'
import { RunAgain } from './run-again.tsx'
import { statusName } from './status-name.ts'
import { formatDuration, type TraceRow } from './trace-layout.ts'

const icons = {
  run: Play,
  step: CircleDot,
  model: Sparkles,
  embedding: Binary,
  tool: Wrench,
  retrieval: Search,
}

function kindName(kind: TraceRow['kind']): string {
  return {
    run: t('Run'),
    step: t('Step'),
    model: t('Model'),
    embedding: t('Embedding'),
    tool: t('Tool'),
    retrieval: t('Retrieval'),
  }[kind]
}

const columns =
  'grid w-full grid-cols-[minmax(0,3fr)_minmax(0,1fr)_3.5rem_0.875rem] items-center gap-x-3 px-4 py-1.5 text-start @xl:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_3.5rem_0.875rem]'

const rowsAtOnce = 500

interface TimelineProps {
  runId: string
  rows: TraceRow[]
  totalMs: number
}

export function Timeline({ runId, rows, totalMs }: TimelineProps) {
  const [count, setCount] = useState(rowsAtOnce)
  if (rows.length === 0)
    return <p className="p-4 text-muted-foreground">{t('No steps were recorded.')}</p>
  return (
    <ol
      aria-label={t('Timeline')}
      tabIndex={0}
      className="max-h-112 overflow-y-auto py-2 -outline-offset-2"
    >
      {rows.slice(0, count).map((row, index) => (
        <Row key={index} runId={runId} row={row} totalMs={totalMs || 1} />
      ))}
      {rows.length > count && (
        <li className="px-2 pt-1">
          <Button size="xs" variant="ghost" onClick={() => setCount(count + rowsAtOnce)}>
            {t('Show more of {count}', { count: rows.length })}
          </Button>
        </li>
      )}
    </ol>
  )
}

function Row({ runId, row, totalMs }: Omit<TimelineProps, 'rows'> & { row: TraceRow }) {
  const [isOpen, setOpen] = useState(false)
  const payloads = Object.entries({
    [t('Error')]: row.error,
    [t('Input')]: row.input,
    [t('Output')]: row.output,
  }).filter(([, value]) => value !== undefined)
  if (payloads.length === 0 && !row.rewind) {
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
          {row.rewind && row.id && <RunAgain runId={runId} stepId={row.id} />}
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
  const tokens =
    usage && plural(usage.inputTokens + usage.outputTokens, '{count} token', '{count} tokens')
  const width = `max(3px, ${(durationMs / totalMs) * 100}%)`
  const marginInlineStart = `min(100% - 3px, ${(offsetMs / totalMs) * 100}%)`
  return (
    <>
      <span
        className="flex min-w-0 items-center gap-2"
        style={{ paddingInlineStart: `${depth}rem` }}
      >
        <Icon
          role="img"
          aria-label={kindName(kind)}
          className="size-3.5 shrink-0 text-muted-foreground"
        />
        <bdi className="truncate">{name}</bdi>
        <span className="shrink-0 text-xs text-muted-foreground">
          {status === 'success' ? tokens : statusName(status)}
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
