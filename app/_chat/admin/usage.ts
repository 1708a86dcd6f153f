import type { UsageRow } from '../../../lib/protocol/people.ts'

const counters = [
  'questions',
  'answers',
  'failures',
  'workMs',
  'inputTokens',
  'outputTokens',
  'unknownCalls',
] as const

export type Totals = Pick<UsageRow, (typeof counters)[number]>
export type Dimension = 'day' | 'user' | 'workflow' | 'model'

export function totalOf(rows: UsageRow[]): Totals {
  const sums = counters.map((name) => [name, rows.reduce((sum, row) => sum + row[name], 0)])
  return Object.fromEntries(sums) as Totals
}

/** Null stands for everyone who was not signed in, or for work that called no model. */
export function totalsBy(rows: UsageRow[], dimension: Dimension): Map<string | null, Totals> {
  const groups = new Map<string | null, UsageRow[]>()
  for (const row of rows) {
    const group = groups.get(row[dimension])
    if (group) group.push(row)
    else groups.set(row[dimension], [row])
  }
  return new Map([...groups].map(([name, group]) => [name, totalOf(group)]))
}

/** The last `count` days up to `now`, oldest first. The server counts its days in UTC. */
export function lastDays(count: number, now: number): string[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(now - (count - 1 - index) * 86_400_000).toISOString().slice(0, 10),
  )
}

/** The top of an axis that holds `largest`: a round number, whose half is a whole one. */
export function axisTop(largest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, largest)))
  const tops = [10, 12, 16, 20, 30, 40, 60, 80, 100].map((step) => (step * unit) / 10)
  return tops.find((top) => top >= largest && top % 2 === 0) ?? largest
}
