import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Decimal } from './decimal.ts'
import { readNumber } from './numbers.ts'

const cents = fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n })
const decimalOf = (cents: bigint): Decimal => Decimal.parse(`${cents}e-2`)!

test.each([
  ['en-US', '.'],
  ['en-IN', '.'],
  ['de-CH', '.'],
  ['de-DE', ','],
  ['fr-FR', ','],
  ['sv-SE', ','],
  ['nl-NL', ','],
] as const)('any amount is read exactly as %s writes it', (locale, separator) => {
  const options = fc.constantFrom<Intl.NumberFormatOptions>(
    {},
    { style: 'currency', currency: 'EUR' },
    { style: 'currency', currency: 'USD', currencyDisplay: 'code', currencySign: 'accounting' },
  )
  const property = fc.property(cents, options, (cents, options) => {
    const amount = String(decimalOf(cents))
    const written = new Intl.NumberFormat(locale, options).format(amount as `${number}`)
    expect(String(readNumber(written)?.readings[separator]), written).toBe(amount)
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test('sums and comparisons agree with those of whole cents', () => {
  const property = fc.property(cents, cents, (a, b) => {
    expect(String(decimalOf(a).plus(decimalOf(b)))).toBe(String(decimalOf(a + b)))
    expect(decimalOf(a).compare(decimalOf(b))).toBe(Math.sign(Number(a - b)))
  })
  fc.assert(property, { seed: 2 })
})

test('any text is no number, or one that prints as plain digits', () => {
  const text = fc.string({ unit: fc.constantFrom(..."0129.,' -+e%€()") })
  const property = fc.property(text, (text) => {
    const readings = Object.values(readNumber(text)?.readings ?? {}).filter(Boolean)
    return readings.every((value) => /^-?\d+(\.\d+)?$/.test(String(value)))
  })
  fc.assert(property, { seed: 3, numRuns: 5000 })
})

test('a name that starts like a currency is no amount', () => {
  expect(readNumber('TOP-10')).toBeUndefined()
})
