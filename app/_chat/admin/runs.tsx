import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import type { ListedRun } from '../../../lib/protocol/people.ts'
import { Empty, Loaded, Section } from '../page-frame/page-frame.tsx'
import { Pager, usePaged } from '../page-frame/paging.tsx'
import { t } from '../text/text.ts'
import { CancelDialog } from './cancel-dialog.tsx'
import { ExportLink } from './export-link.tsx'
import { RunRow } from './run-row.tsx'

const path = '/api/admin/runs'
const pollMs = 5000

const isUnfinished = ({ status }: ListedRun): boolean =>
  status === 'running' || status === 'waiting'

export function FailedRuns() {
  return (
    <Runs
      title={t('Failed runs')}
      detail={t('The server’s log has each error in full, under the run’s id.')}
      filter={{ status: 'failed' }}
      ifNone={t('No run has failed.')}
    />
  )
}

export function BackgroundRuns() {
  return (
    <Runs
      title={t('Background runs')}
      detail={t('Runs that wait, and those that a schedule or a program started.')}
      filter={{ kind: 'background' }}
      ifNone={t('Nothing has run in the background.')}
    />
  )
}

interface RunsProps {
  title: string
  detail: string
  filter: Record<string, string>
  ifNone: ReactNode
}

function Runs({ filter, ifNone, ...words }: RunsProps) {
  const { request, pager } = usePaged<{ runs: ListedRun[]; nextCursor: string | null }>(path, {
    ...filter,
    limit: '10',
  })
  const { value: list, reload } = request
  const [cancelling, setCancelling] = useState<string>()
  useEffect(() => {
    if (!list?.runs.some(isUnfinished)) return
    const timer = setTimeout(reload, pollMs)
    return () => clearTimeout(timer)
  }, [list, reload])

  const csv = `${path}?${new URLSearchParams({ ...filter, format: 'csv' })}`
  return (
    <Section {...words} actions={<ExportLink path={csv}>{t('Export CSV')}</ExportLink>}>
      <Loaded request={request}>
        {({ runs }) =>
          runs.length === 0 ? (
            <Empty>{pager.page > 1 ? t('There are no more.') : ifNone}</Empty>
          ) : (
            <ul className="divide-y rounded-xl border text-sm">
              {runs.map((run) => (
                <RunRow key={run.id} run={run}>
                  {isUnfinished(run) && (
                    <Button size="sm" variant="outline" onClick={() => setCancelling(run.id)}>
                      {t('Cancel')}
                    </Button>
                  )}
                </RunRow>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager {...pager} />
      {cancelling && (
        <CancelDialog
          runId={cancelling}
          onCancelled={reload}
          onClose={() => setCancelling(undefined)}
        />
      )}
    </Section>
  )
}
