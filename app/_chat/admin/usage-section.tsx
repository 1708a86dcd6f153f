import { useCallback, useState } from 'react'
import type { UsageRow } from '../../../lib/protocol/people.ts'
import { requestJson } from '../api.ts'
import { Empty, Loaded, Section } from '../page-frame/page-frame.tsx'
import { plural, t } from '../text/text.ts'
import { Choices } from '../widgets/choices.tsx'
import { useRequest } from '../widgets/use-request.ts'
import { DayChart } from './day-chart.tsx'
import { ExportLink } from './export-link.tsx'
import { userLabel, useWorkflowTitle } from './labels.ts'
import { formatted, type Measure, measures } from './measures.ts'
import { Ranking } from './ranking.tsx'
import { lastDays, totalOf, type Totals, totalsBy } from './usage.ts'

const periods = [7, 30, 90]

const daysOf = (period: number): string[] => lastDays(period, Date.now())

export function UsageSection() {
  const [days, setDays] = useState(() => daysOf(30))
  const path = `/api/admin/usage?from=${days[0]}&to=${days.at(-1)}`
  const load = useCallback(
    async () => ({ ...(await requestJson<{ rows: UsageRow[] }>(path)), days }),
    [path, days],
  )
  const request = useRequest(load)
  const [shown, setShown] = useState(0)

  const actions = (
    <>
      <Choices
        label={t('Period')}
        value={days.length}
        onChange={(period) => setDays(daysOf(period))}
        options={periods.map((value) => ({
          value,
          label: plural(value, '{count} day', '{count} days'),
        }))}
      />
      <ExportLink path={`${path}&format=csv`}>{t('Export CSV')}</ExportLink>
    </>
  )
  return (
    <Section title={t('Usage')} detail={t('Days are counted in UTC.')} actions={actions}>
      <Loaded request={request}>
        {(usage) =>
          usage.rows.length === 0 ? (
            <Empty>{t('Nothing was asked in this period.')}</Empty>
          ) : (
            <>
              <Tiles totals={totalOf(usage.rows)} shown={shown} onShow={setShown} />
              <Charts {...usage} measure={measures()[shown]!} />
            </>
          )
        }
      </Loaded>
    </Section>
  )
}

interface TilesProps {
  totals: Totals
  shown: number
  onShow(index: number): void
}

/** The total of each measure, which is also the button that charts it. */
function Tiles({ totals, shown, onShow }: TilesProps) {
  return (
    <>
      <div role="group" aria-label={t('Totals')} className="grid grid-cols-2 gap-3 md:grid-cols-4">
        {measures().map((measure, index) => (
          <button
            key={index}
            type="button"
            aria-pressed={index === shown}
            onClick={() => onShow(index)}
            className={`${measure.colour} flex flex-col gap-0.5 rounded-xl border p-4 text-start transition-colors hover:bg-sidebar aria-pressed:border-(--mark) aria-pressed:ring-1 aria-pressed:ring-(--mark)`}
          >
            <span className="text-sm text-muted-foreground">{measure.name}</span>{' '}
            <span className="text-2xl font-semibold tracking-tight tabular-nums">
              {formatted(measure, measure.of(totals))}
            </span>{' '}
            <span className="text-xs text-muted-foreground">{measure.note(totals)}</span>
          </button>
        ))}
      </div>
      {totals.unknownCalls > 0 && (
        <p role="note" className="text-xs text-muted-foreground">
          {plural(
            totals.unknownCalls,
            '{count} model call reported no tokens, so the true number is higher.',
            '{count} model calls reported no tokens, so the true number is higher.',
          )}
        </p>
      )}
    </>
  )
}

function Charts({ rows, days, measure }: { rows: UsageRow[]; days: string[]; measure: Measure }) {
  const titleOf = useWorkflowTitle()
  const users = new Map(rows.map((row) => [row.user, userLabel(row)]))
  return (
    <div className={`${measure.colour} space-y-3`}>
      <DayChart measure={measure} days={days} totals={totalsBy(rows, 'day')} />
      <div className="grid gap-3 md:grid-cols-3">
        <Ranking
          title={t('By user')}
          measure={measure}
          totals={totalsBy(rows, 'user')}
          nameOf={(user) => users.get(user) ?? ''}
        />
        <Ranking
          title={t('By workflow')}
          measure={measure}
          totals={totalsBy(rows, 'workflow')}
          nameOf={(workflow) => titleOf(workflow ?? '')}
        />
        <Ranking
          title={t('By model')}
          measure={measure}
          totals={totalsBy(rows, 'model')}
          nameOf={(model) => model ?? t('No model')}
        />
      </div>
    </div>
  )
}
