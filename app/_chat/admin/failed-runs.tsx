import type { ListedRun } from '../../../lib/protocol/people.ts'
import { Empty, Loaded, Section } from '../pages/page-frame.tsx'
import { Pager, usePaged } from '../pages/paging.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { CopyButton } from '../widgets/copy-button.tsx'
import { ExportLink } from './export-link.tsx'
import { userLabel, useWorkflowTitle } from './labels.ts'

const path = '/api/admin/runs'

export function FailedRuns() {
  const { request, pager } = usePaged<{ runs: ListedRun[]; nextCursor: string | null }>(path, {
    status: 'failed',
    limit: '10',
  })
  return (
    <Section
      title={t('Failed runs')}
      detail={t('The server’s log has each error in full, under the run’s id.')}
      actions={<ExportLink path={`${path}?status=failed&format=csv`}>{t('Export CSV')}</ExportLink>}
    >
      <Loaded request={request}>
        {({ runs }) =>
          runs.length === 0 ? (
            <Empty>{pager.page > 1 ? t('There are no more.') : t('No run has failed.')}</Empty>
          ) : (
            <ul className="divide-y rounded-xl border text-sm">
              {runs.map((run) => (
                <FailedRun key={run.id} run={run} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager {...pager} />
    </Section>
  )
}

function FailedRun({ run }: { run: ListedRun }) {
  const titleOf = useWorkflowTitle()
  return (
    <li className="flex items-center gap-2 py-2 ps-4 pe-2">
      <div className="grid min-w-0 flex-1 grid-cols-2 items-baseline gap-x-4 gap-y-1 wrap-anywhere md:grid-cols-4">
        <span className="font-mono text-xs text-destructive">
          {run.errorCode ?? t('Unknown error')}
        </span>
        <span>
          <bdi>{titleOf(run.workflow)}</bdi>
        </span>
        <span className="text-muted-foreground">
          <bdi>{userLabel(run)}</bdi>
        </span>
        <span className="text-xs text-muted-foreground tabular-nums md:text-end">
          {formatTime(run.updatedAt)}
        </span>
      </div>
      <CopyButton label={t('Copy the run’s id')} text={() => run.id} />
    </li>
  )
}
