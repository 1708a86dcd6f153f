import iconv from 'iconv-lite'
import { expect, it } from 'vitest'
import { decodeText } from './decode-text.ts'

it.each([
  ['utf-8', 'crème;2,50 €'],
  // Node 20 decodes this encoding's euro sign wrongly, so that is left to the browser tests.
  ['windows-1252', 'crème;2,50'],
  ['utf-16', 'crème;2,50 €'],
  ['utf-16be', 'crème;2,50 €'],
  ['utf-32', 'crème;2,50 🦙'],
  ['cp932', '品名,価格\n緑茶,300'],
])('reads %s', (encoding, text) => {
  expect(decodeText(iconv.encode(`${text}\r\n`, encoding))).toBe(`${text}\n`)
})
