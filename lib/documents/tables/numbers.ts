import type { Cell } from '../formats/table.ts'
import { Decimal } from './decimal.ts'

export type DecimalSeparator = '.' | ','

export interface WrittenNumber {
  /** Its value under each decimal separator that it can be read with. */
  readings: Partial<Record<DecimalSeparator, Decimal>>
  /** A currency, `%`, or a short word such as `kg`. */
  unit: string
}

const currencies = new Set(Intl.supportedValuesOf('currency'))
/** `CHF-12.50` is how the Swiss write a debit, whereas `TOP-10` is a name. */
const layout =
  /^(?<sign>[+-]?) ?(?<before>[A-Z]{0,2}\p{Sc}|[A-Z]{3}(?!-)|[A-Z]{3}(?=-.*\.\d\d$))? ?(?<innerSign>-?)(?<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?<exponent>[eE][+-]?\d+)?(?<lastSign>-?) ?(?<after>\p{Sc}|%|\p{L}{1,3}[23]?(?<=\D|m\d))?$/u

/** Thousands come in threes, or in twos before the last three as in India. */
const shapes = {
  '.': /^(\d*|[1-9]\d{0,2}(?:([,' ])\d{2,3}(?=\2))*[,' ]\d{3})(?:\.(?<fraction>\d*))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(?<fraction>\d+))?$/,
}

/** Reads `1,234.50`, `1.234,50 €`, `(12)`, `1'000`, `12 %` and the like. */
export function readNumber(cell: Cell): WrittenNumber | undefined {
  if (typeof cell === 'number') {
    const value = Decimal.parse(String(cell))
    return value && { readings: { '.': value, ',': value }, unit: '' }
  }
  // Folding would turn 10⁶ into 106. A raised digit may only be part of a unit, as in m².
  if (cell.length > 60 || /(?<!\p{L})\p{No}/u.test(cell)) return undefined
  const plain = cell
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    .replace(/^'|^="(.*)"$/, '$1')
  const bracketed = /^\((.+)\)$/.exec(plain)?.[1]
  const parts = layout.exec(bracketed ?? plain)?.groups
  if (!parts) return undefined
  const { sign, before = '', innerSign, digits = '', exponent = '', lastSign, after = '' } = parts
  if (/^[A-Z]{3}$/.test(before) && !currencies.has(before)) return undefined

  const minus = bracketed || sign === '-' || innerSign || lastSign ? '-' : ''
  const readWith = (separator: DecimalSeparator): Decimal | undefined => {
    const match = shapes[separator].exec(digits)
    if (!match) return undefined
    const whole = match[1]?.replace(/\D/g, '')
    return Decimal.parse(`${minus}${whole}.${match.groups?.fraction ?? ''}${exponent}`)
  }
  const readings = { '.': readWith('.'), ',': readWith(',') }
  return readings['.'] || readings[','] ? { readings, unit: before + after } : undefined
}
