import type { ListedSchedule } from '../../../lib/protocol/waiting.ts'
import { requestJson } from '../api.ts'
import { statusName } from '../inspector/status-name.ts'
import { Loaded, Section } from '../page-frame/page-frame.tsx'
import { formatTime } from '../text/format.ts'
import { t } from '../text/text.ts'
import { useRequest } from '../widgets/use-request.ts'
import { Facts } from './facts.tsx'
import { useWorkflowTitle } from './labels.ts'

const load = () => requestJson<{ schedules: ListedSchedule[] }>('/api/admin/schedules')

/** A server without schedules has no such section. */
export function Schedules() {
  const request = useRequest(load)
  if (!request.problem && !request.value?.schedules.length) return null
  return (
    <Section title={t('Schedules')}>
      <Loaded request={request}>
        {({ schedules }) => (
          <ul className="divide-y rounded-xl border text-sm">
            {schedules.map((schedule) => (
              <Schedule key={schedule.name} {...schedule} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  )
}

function Schedule({ name, cron, timezone, workflow, nextAt, lastRun }: ListedSchedule) {
  const titleOf = useWorkflowTitle()
  const facts = [
    titleOf(workflow),
    nextAt === null ? t('No next run') : t('Next run: {time}', { time: formatTime(nextAt) }),
    lastRun &&
      t('Last run: {time} ({status})', {
        time: formatTime(lastRun.createdAt),
        status: statusName(lastRun.status),
      }),
  ]
  return (
    <li className="space-y-1 px-4 py-3 wrap-anywhere">
      <p className="flex flex-wrap items-baseline gap-x-3">
        <bdi className="font-medium">{name}</bdi>
        <code dir="ltr" className="text-xs text-muted-foreground">{`${cron} (${timezone})`}</code>
      </p>
      <Facts facts={facts} />
    </li>
  )
}
