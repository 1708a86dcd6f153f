import { type KeyboardEvent, useState } from 'react'
import { currentLocale, t } from '../text/text.ts'
import { formatted, type Measure } from './measures.ts'
import { axisTop, totalOf, type Totals } from './usage.ts'

interface DayChartProps {
  measure: Measure
  days: string[]
  totals: Map<string | null, Totals>
}

function formatDay(day: string): string {
  const options = { month: 'short', day: 'numeric', timeZone: 'UTC' } as const
  return new Date(day).toLocaleDateString(currentLocale(), options)
}

/** A column for each day. To keys and screen readers it is a slider, whose value is a day's figure. */
export function DayChart({ measure, days, totals }: DayChartProps) {
  const [chosenDay, setChosenDay] = useState<string>()
  const last = days.length - 1
  const chosen = chosenDay && days.includes(chosenDay) ? days.indexOf(chosenDay) : last
  const values = days.map((day) => measure.of(totals.get(day) ?? totalOf([])))
  const top = axisTop(Math.max(...values.map((value) => value ?? 0)))
  const title = t('{measure} by day', { measure: measure.name })
  const reading = t('{day}: {value}', {
    day: formatDay(days[chosen]!),
    value: formatted(measure, values[chosen]),
  })

  function step(event: KeyboardEvent) {
    const to = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: last }[event.key]
    if (to === undefined) return
    event.preventDefault()
    setChosenDay(days[to] ?? days[chosen])
  }

  return (
    <div className="rounded-xl border p-4">
      <div className="mb-5 flex flex-wrap justify-between gap-x-4 text-sm">
        <h3 className="font-medium">{title}</h3>
        <p aria-hidden className="text-muted-foreground tabular-nums">
          {reading}
        </p>
      </div>
      <div dir="ltr" className="grid grid-cols-[auto_1fr] gap-2 text-xs text-muted-foreground">
        <div aria-hidden className="-my-2 flex flex-col justify-between text-end tabular-nums">
          {[top, top / 2, 0].map((tick) => (
            <span key={tick}>{measure.format(tick)}</span>
          ))}
        </div>
        <div
          role="slider"
          tabIndex={0}
          aria-label={title}
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={chosen}
          aria-valuetext={reading}
          onKeyDown={step}
          className="relative flex h-44 min-w-0 border-y before:absolute before:inset-x-0 before:top-1/2 before:border-t before:border-border"
        >
          {days.map((day, index) => (
            <div
              key={day}
              onPointerEnter={() => setChosenDay(day)}
              className={`relative flex min-w-0 flex-1 items-end justify-center ${index === chosen ? 'bg-foreground/5' : ''}`}
            >
              <div
                style={{ height: values[index] ? `max(2px, ${(values[index] / top) * 100}%)` : 0 }}
                className="w-3/4 max-w-12 rounded-t-[3px] bg-(--mark) forced-color-adjust-none"
              />
            </div>
          ))}
        </div>
        <div aria-hidden className="col-start-2 flex justify-between">
          {[days[0]!, days[last]!].map((day) => (
            <bdi key={day}>{formatDay(day)}</bdi>
          ))}
        </div>
      </div>
    </div>
  )
}
