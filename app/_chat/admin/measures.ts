import { formatNumber } from '../text/format.ts'
import { plural, t } from '../text/text.ts'
import type { Totals } from './usage.ts'

/** Something that the charts can show. */
export interface Measure {
  name: string
  /** A class that sets `--mark`, the colour of its bars. */
  colour: string
  /** Undefined where there is nothing to take a mean of. */
  of(totals: Totals): number | undefined
  format(value: number): string
  /** A line under its total. */
  note(totals: Totals): string
}

function compact(value: number): string {
  return formatNumber(
    value,
    value < 100_000 ? {} : { notation: 'compact', maximumSignificantDigits: 3 },
  )
}

function duration(ms: number): string {
  const [value, unit] = ms < 1000 ? [Math.round(ms), 'millisecond'] : [ms / 1000, 'second']
  return formatNumber(value, { style: 'unit', unit, maximumFractionDigits: 1 })
}

export function measures(): Measure[] {
  return [
    {
      name: t('Questions'),
      colour: '[--mark:var(--chart-1)]',
      of: ({ questions }) => questions,
      format: compact,
      note: ({ answers }) => plural(answers, '{count} answer', '{count} answers'),
    },
    {
      name: t('Failures'),
      colour: '[--mark:var(--chart-5)]',
      of: ({ failures }) => failures,
      format: compact,
      note: ({ failures, answers }) =>
        t('{share} of answers', {
          share: formatNumber(failures / (answers || 1), {
            style: 'percent',
            maximumSignificantDigits: 2,
          }),
        }),
    },
    {
      name: t('Latency'),
      colour: '[--mark:var(--chart-3)]',
      of: ({ workMs, answers }) => (answers > 0 ? workMs / answers : undefined),
      format: duration,
      note: () => t('Mean time for a whole answer'),
    },
    {
      name: t('Tokens'),
      colour: '[--mark:var(--chart-2)]',
      of: ({ inputTokens, outputTokens }) => inputTokens + outputTokens,
      format: compact,
      note: ({ inputTokens, outputTokens }) =>
        t('{input} in, {output} out', {
          input: compact(inputTokens),
          output: compact(outputTokens),
        }),
    },
  ]
}

export function formatted(measure: Measure, value: number | undefined): string {
  return value === undefined ? '–' : measure.format(value)
}
