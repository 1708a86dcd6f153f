import { expect, it } from 'vitest'
import { nextTime } from './schedule.ts'

function times(cron: string, timezone: string, from: string, count: number) {
  let time = Date.parse(from)
  return Array.from({ length: count }, () => {
    // A schedule fires a moment after its time, and counts on from then.
    time = nextTime({ cron, timezone }, time + 300)
    return new Date(time).toISOString().slice(5, 16)
  })
}

it.each([
  ['keeps its local time', '0 9 * * *', '2027-03-27T00:00Z', ['03-27T08:00', '03-28T07:00']],
  [
    'makes up for a time that is skipped',
    '30 2 * * *',
    '2027-03-27T12:00Z',
    ['03-28T01:00', '03-29T00:30'],
  ],
  [
    'fires once for a time that is repeated',
    '30 2 * * *',
    '2027-10-30T12:00Z',
    ['10-31T00:30', '11-01T01:30'],
  ],
  [
    'keeps its interval',
    '0 * * * *',
    '2027-10-30T23:30Z',
    ['10-31T00:00', '10-31T01:00', '10-31T02:00'],
  ],
])('%s when the clocks change', (_name, cron, from, expected) => {
  expect(times(cron, 'Europe/Berlin', from, expected.length)).toEqual(expected)
})
