import { expect, it } from 'vitest'
import type { UsageRow } from '../../../lib/protocol/people.ts'
import { formatted, measures } from './measures.ts'
import { axisTop, lastDays, totalOf, totalsBy } from './usage.ts'

const row = (fields: Partial<UsageRow>): UsageRow => ({
  ...totalOf([]),
  day: '2027-01-01',
  user: null,
  workflow: 'chat',
  model: null,
  ...fields,
})

it('weighs latency by answers, and has none where nothing was answered', () => {
  const latency = measures().find(({ name }) => name === 'Latency')!
  const rows = [
    row({ user: 'ann', answers: 9, workMs: 9000 }),
    row({ user: 'ann', answers: 1, workMs: 11_000, day: '2027-01-02' }),
    row({ user: 'null', inputTokens: 5 }),
    row({ answers: 1, workMs: 40 }),
  ]
  const shown = [...totalsBy(rows, 'user')].map(([user, totals]) => [
    user,
    formatted(latency, latency.of(totals)),
  ])
  expect(shown).toEqual([
    ['ann', '2 sec'],
    ['null', '–'],
    [null, '40 ms'],
  ])
})

it('counts days in UTC, across a leap day', () => {
  expect(lastDays(3, Date.parse('2028-03-01T23:30-05:00'))).toEqual([
    '2028-02-29',
    '2028-03-01',
    '2028-03-02',
  ])
})

it('ends an axis at a round number', () => {
  expect([0, 1, 3, 10, 999, 1234.5].map(axisTop)).toEqual([2, 2, 4, 10, 1000, 1600])
})
