import { type Column, compareValues, type Value } from './column.ts'
import { Decimal } from './decimal.ts'
import { type Aggregate, invalidQuery } from './table-query.ts'

/** Like SQL, it leaves out empty cells, and gives nothing for the sum of no values. */
export function aggregate(
  name: Aggregate['function'],
  column: Column | undefined,
  rows: number[],
  notes: Set<string>,
): Value | undefined {
  if (!column && name !== 'count') throw invalidQuery(`"${name}" needs a column.`)
  const filled = rows.filter((row) => !column?.isEmpty(row))
  if (!column || name === 'count') return counted(filled.length)
  if (name === 'count_distinct')
    return counted(new Set(filled.map((row) => String(column.label(row)))).size)

  const values = onceEach(filled, column, notes).flatMap((row) => column.value(row) ?? [])
  if (values.length === 0) return undefined
  if (name === 'min') return values.reduce((a, b) => (compareValues(a, b) <= 0 ? a : b))
  if (name === 'max') return values.reduce((a, b) => (compareValues(a, b) >= 0 ? a : b))

  const numbers = values.filter((value) => value instanceof Decimal)
  if (numbers.length === 0) {
    const example = JSON.stringify(String(values[0]).slice(0, 80))
    throw invalidQuery(
      `"${name}" needs numbers, but "${column.name}" holds values like ${example}.`,
    )
  }
  if (name === 'sum') return sum(numbers)
  const averaged = name === 'median' ? middleOf(numbers) : numbers
  return sum(averaged).dividedBy(averaged.length)
}

/** A merged cell stands in each of its rows, but it is one value. */
function onceEach(rows: number[], column: Column, notes: Set<string>): number[] {
  const seen = new Set<string>()
  return rows.filter((row) => {
    const merge = column.mergeAt(row)
    if (merge === undefined || column.type !== 'number') return true
    if (!seen.has(merge) && column.isShared(row)) {
      notes.add(
        `"${column.name}" has merged cells. Each was counted once in a result, however many rows share it.`,
      )
    }
    const isNew = !seen.has(merge)
    seen.add(merge)
    return isNew
  })
}

function counted(count: number): Value | undefined {
  return Decimal.parse(String(count))
}

function sum(numbers: Decimal[]): Decimal {
  return numbers.reduce((total, number) => total.plus(number), Decimal.zero)
}

function middleOf(numbers: Decimal[]): Decimal[] {
  const half = numbers.length / 2
  return numbers.toSorted(compareValues).slice(Math.ceil(half) - 1, Math.floor(half) + 1)
}
