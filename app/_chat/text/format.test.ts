import { expect, it } from 'vitest'
import { formatBytes, formatTime } from './format.ts'
import { setLanguage } from './text.ts'

it.each([
  ['en-US', /^Mar 4, 2030, 3:05\sPM$/, '1.5 MB'],
  ['de-DE', /^04\.03\.2030, 15:05$/, '1,5 MB'],
  ['ja', /^2030\/03\/04 15:05$/, '1.5 MB'],
])('writes times and sizes as %s does', (locale, time, size) => {
  setLanguage(locale, {})
  expect(formatTime(new Date(2030, 2, 4, 15, 5).getTime())).toMatch(time)
  expect(formatBytes(1.5 * 2 ** 20)).toBe(size)
})
