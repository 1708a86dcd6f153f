import { useCallback, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { Skeleton } from '../../../components/ui/skeleton.tsx'
import type { RunReport } from '../../../lib/protocol/api.ts'
import { api } from '../api.ts'
import { currentLocale, t } from '../text/text.ts'
import { Deferred } from '../widgets/deferred.tsx'
import { lazyPart } from '../widgets/lazy-part.tsx'
import { Problem } from '../widgets/problem.tsx'
import { useRequest } from '../widgets/use-request.ts'
import { statusName } from './status-name.ts'
import { Timeline } from './timeline.tsx'
import { formatDuration, layOutTrace } from './trace-layout.ts'

const WorkflowGraph = lazyPart(() => import('./workflow-graph.tsx'))

/** What a run did: its steps, tool calls, times and tokens. */
export default function Inspector({ runId }: { runId: string }) {
  const load = useCallback(() => api.run(runId), [runId])
  const { value: run, problem, reload } = useRequest(load)
  if (run) return <Report run={run} />
  if (!problem) return <Skeleton className="h-28 rounded-xl" />
  return (
    <Problem text={problem}>
      <Button size="sm" variant="outline" onClick={reload}>
        {t('Load again')}
      </Button>
    </Problem>
  )
}

function tokensOf({ inputTokens, outputTokens, unknownCalls }: RunReport['usage']): string {
  if (inputTokens === null || outputTokens === null) return t('Unknown')
  const counts = { input: inputTokens, output: outputTokens }
  return unknownCalls
    ? t('At least {input} in, {output} out', counts)
    : t('{input} in, {output} out', counts)
}

function Report({ run }: { run: RunReport }) {
  const { workflow, status, workMs, steps, usage, trace, graph } = run
  const [view, setView] = useState('timeline')
  const { rows, totalMs } = layOutTrace(trace)
  const figures = {
    [t('Workflow')]: workflow,
    [t('Status')]: statusName(status),
    [t('Time')]: formatDuration(Math.max(workMs, totalMs)),
    [t('Steps')]: steps.toLocaleString(currentLocale()),
    [t('Tokens')]: tokensOf(usage),
  }
  return (
    <section aria-label={t('Inspector')} className="overflow-hidden rounded-xl border text-sm">
      <div className="flex flex-wrap items-center justify-between gap-3 border-b bg-sidebar px-4 py-3">
        <dl className="flex min-w-0 flex-wrap gap-x-7 gap-y-2">
          {Object.entries(figures).map(([name, figure]) => (
            <div key={name} className="min-w-0">
              <dt className="text-xs text-muted-foreground">{name}</dt>
              <dd className="truncate font-medium tabular-nums">{figure}</dd>
            </div>
          ))}
        </dl>
        {graph && (
          <div className="flex gap-1">
            {Object.entries({ timeline: t('Timeline'), graph: t('Graph') }).map(([name, label]) => (
              <Button
                key={name}
                size="xs"
                variant="ghost"
                aria-pressed={view === name}
                onClick={() => setView(name)}
                className="aria-pressed:bg-accent"
              >
                {label}
              </Button>
            ))}
          </div>
        )}
      </div>
      {graph && view === 'graph' ? (
        <Deferred fallback={<Skeleton className="m-4 h-40" />}>
          <WorkflowGraph graph={graph} />
        </Deferred>
      ) : (
        <Timeline runId={run.id} rows={rows} totalMs={totalMs} />
      )}
    </section>
  )
}
