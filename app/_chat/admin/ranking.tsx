import { useId, useState } from 'react'
import { Button } from '../../../components/ui/button.tsx'
import { t } from '../text/text.ts'
import { formatted, type Measure } from './measures.ts'
import type { Totals } from './usage.ts'

interface RankingProps {
  title: string
  measure: Measure
  totals: Map<string | null, Totals>
  nameOf(key: string | null): string
}

const shownAtFirst = 6

/** A bar for each user, workflow or model, longest first. */
export function Ranking({ title, measure, totals, nameOf }: RankingProps) {
  const id = useId()
  const [showsAll, setShowsAll] = useState(false)
  const ranked = [...totals]
    .map(([key, sums]) => ({ key, value: measure.of(sums) }))
    .sort((one, other) => (other.value ?? -1) - (one.value ?? -1))
  const largest = ranked[0]?.value || 1

  return (
    <div className="min-w-0 rounded-xl border p-4 text-sm">
      <h3 id={id} className="mb-3 font-medium">
        {title}
      </h3>
      <ol aria-labelledby={id} className="space-y-2.5">
        {(showsAll ? ranked : ranked.slice(0, shownAtFirst)).map(({ key, value }) => (
          <li key={JSON.stringify(key)}>
            <div className="mb-1 flex justify-between gap-3">
              <bdi title={key ?? undefined} className="truncate">
                {nameOf(key)}
              </bdi>{' '}
              <span className="shrink-0 text-muted-foreground tabular-nums">
                {formatted(measure, value)}
              </span>
            </div>
            <div className="h-1.5 rounded-full bg-muted forced-color-adjust-none">
              <div
                style={{ width: `${((value ?? 0) / largest) * 100}%` }}
                className="h-full rounded-full bg-(--mark)"
              />
            </div>
          </li>
        ))}
      </ol>
      {ranked.length > shownAtFirst && (
        <Button
          variant="link"
          size="sm"
          aria-expanded={showsAll}
          className="mt-2 -mb-2 px-0"
          onClick={() => setShowsAll(!showsAll)}
        >
          {showsAll ? t('Show fewer') : t('Show all {count}', { count: ranked.length })}
        </Button>
      )}
    </div>
  )
}
