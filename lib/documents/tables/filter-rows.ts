import { type Column, compareValues, hasLeadingZero, type Value } from './column.ts'
import { Decimal } from './decimal.ts'
import { type Filter, folded, invalidQuery } from './table-query.ts'

type RowTest = (row: number) => boolean

const orderings = {
  '<': (order: number) => order < 0,
  '<=': (order: number) => order <= 0,
  '>': (order: number) => order > 0,
  '>=': (order: number) => order >= 0,
}

/** An empty cell is neither less nor more than anything, and differs from everything. */
export function rowTest(column: Column, { operator, value }: Filter): RowTest {
  if (operator === 'empty') return (row) => column.isEmpty(row)
  if (operator === 'not_empty') return (row) => !column.isEmpty(row)
  if (value === undefined)
    throw invalidQuery(`The "${operator}" filter on "${column.name}" needs a value.`)

  const wanted = [value].flat().map(folded)
  switch (operator) {
    case 'contains':
      return (row) => wanted.some((part) => folded(column.cell(row)).includes(part))
    case '=':
    case 'in':
      return equalsAny(column, wanted)
    case '!=':
    case 'not_in': {
      const equals = equalsAny(column, wanted)
      return (row) => !equals(row)
    }
  }

  const bound = wanted.length === 1 ? typed(column, wanted[0] ?? '') : undefined
  if (bound === undefined) throw wrongType(column, wanted)
  if (column.type === 'text' && typeof value === 'number') {
    throw invalidQuery(`"${column.name}" holds text, so it cannot be compared with ${value}.`)
  }
  return (row) => {
    const actual = column.value(row)
    return actual !== undefined && orderings[operator](order(column, actual, bound))
  }
}

function equalsAny(column: Column, wanted: string[]): RowTest {
  const tests = wanted.map((text): RowTest => {
    const target = column.type === 'text' ? undefined : typed(column, text)
    if (target === undefined) {
      // It may be a stray cell such as "pending". Otherwise no match would pass for a count of 0.
      if (column.type !== 'text' && !column.holds((cell) => folded(cell) === text))
        throw wrongType(column, [text])
      return (row) => folded(column.cell(row)) === text
    }
    // A code is found without its zeros, unless another is written just so.
    const isWritten = /^\d+$/.test(text) && column.holds((cell) => String(cell) === text)
    return (row) => {
      const written = String(column.cell(row))
      if (isWritten && (hasLeadingZero(text) || hasLeadingZero(written))) return written === text
      const actual = column.reading(row)
      return actual !== undefined && order(column, actual, target) === 0
    }
  })
  return (row) => tests.some((test) => test(row))
}

/** Dates are compared only as far as the filter spells them out, so "2024-03" is all of March. */
function order(column: Column, actual: Value, target: Value): number {
  if (column.type === 'number') return compareValues(actual, target)
  if (column.type === 'text') return compareValues(folded(String(actual)), target)
  return compareValues(`${actual} 00:00:00`.slice(0, String(target).length), target)
}

function typed({ type }: Column, text: string): Value | undefined {
  if (type === 'number') return Decimal.parse(text)
  if (type === 'text') return text
  const date = text.replace('t', ' ').replace(/(\.\d+)?z$/, '')
  return /^\d{4}(-\d\d(-\d\d( \d\d:\d\d(:\d\d)?)?)?)?$/.test(date) ? date : undefined
}

function wrongType({ name, type }: Column, given: string[]): Error {
  const form = { number: 'a number like 1234.5', date: 'a date like 2024-03-05', text: 'one text' }
  return invalidQuery(`Compare "${name}" with ${form[type]}, not with "${given.join(', ')}".`)
}
