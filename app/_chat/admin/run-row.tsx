import { type ReactNode, useCallback } from 'react'
import type { ListedRun } from '../../../lib/protocol/people.ts'
import { api } from '../api.ts'
import { statusName } from '../inspector/status-name.ts'
import { Loaded } from '../page-frame/page-frame.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { DataView } from '../widgets/data-view.tsx'
import { Disclosure } from '../widgets/disclosure.tsx'
import { useRequest } from '../widgets/use-request.ts'
import { Facts } from './facts.tsx'
import { userLabel, useWorkflowTitle } from './labels.ts'

const colours: Record<string, string> = {
  completed: 'text-success',
  failed: 'text-destructive',
}

/** A run, with `children` as its buttons. */
export function RunRow({ run, children }: { run: ListedRun; children: ReactNode }) {
  const { id, user, status, errorCode, origin, waits } = run
  const titleOf = useWorkflowTitle()
  const schedule = origin?.match(/^schedule:(.*)/s)?.[1]
  const facts = [
    schedule && t('Schedule: {name}', { name: schedule }),
    origin === 'api' && t('Started by a program'),
    (user !== null || origin === null) && userLabel(run),
    formatTime(run.updatedAt),
  ]
  return (
    <li className="flex items-start gap-2 py-3 ps-4 pe-2">
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        <p className="flex flex-wrap items-baseline gap-x-3">
          <bdi className="font-medium">{titleOf(run.workflow)}</bdi>
          <span className={`text-xs font-medium ${colours[status] ?? 'text-muted-foreground'}`}>
            {statusName(status)}
          </span>
          {errorCode && <code className="text-xs text-muted-foreground">{errorCode}</code>}
        </p>
        <Facts facts={facts} />
        {waits.map((wait, index) => (
          <p key={index} className={wait.kind === 'stranded' ? 'font-medium text-destructive' : ''}>
            {describe(wait)}
          </p>
        ))}
        {/* Any other run's result is its user's alone. */}
        {schedule && user === null && status === 'completed' && (
          <Disclosure summary={t('Result')}>
            <Result runId={id} />
          </Disclosure>
        )}
      </div>
      {children}
      <CopyButton label={t('Copy the run’s id')} text={() => id} />
    </li>
  )
}

function describe({ kind, dueAt }: ListedRun['waits'][number]): string {
  const what = {
    timer: t('Waits for a timer'),
    event: t('Waits for an outside event'),
    approval: t('Waits for an approval'),
    deadline: t('Waits for its user'),
    stranded: t('Stranded: the workflow has changed, and cannot continue this run'),
  }[kind]
  const isDue = dueAt !== undefined && kind !== 'stranded'
  return isDue ? t('{what}, until {time}', { what, time: formatTime(dueAt) }) : what
}

function Result({ runId }: { runId: string }) {
  const request = useRequest(useCallback(() => api.run(runId), [runId]))
  return <Loaded request={request}>{({ result }) => <DataView value={result} />}</Loaded>
}
