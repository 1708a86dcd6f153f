import type { Cell, Table } from '../formats/table.ts'
import type { Column } from './column.ts'
import { isTotalLabel } from './headers.ts'
import { holdsTotals, namedRow } from './non-data-rows.ts'
import { type DecimalSeparator, readNumber } from './numbers.ts'

interface Rows {
  table: Table
  columns: Column[]
  /** The rows that are labelled with nothing but a word for "total". */
  plainTotals: Set<number>
}

/** For each row that may be a total, the first row that it adds up, if its figures show that. */
type Subtotals = Map<number, number | undefined>

/**
 * Leaves out a row such as "North Total" if any row that it adds up is among `matching` too.
 * Alone it stays, since "Total assets" may be just what is asked for.
 */
export function withoutSubtotals(matching: number[], rows: Rows, notes: Set<string>): number[] {
  const subtotals = findSubtotals(rows)
  const leftOut: number[] = []
  let lastOrdinary = -1
  const kept = matching.filter((row) => {
    const first = subtotals.get(row)
    if (first === undefined) lastOrdinary = row
    else if (lastOrdinary >= first) leftOut.push(row)
    return leftOut.at(-1) !== row
  })

  const list = (found: number[]): string => {
    const examples = found.slice(0, 3).map((row) => namedRow(rows.table, row))
    return `(${found.length}): ${examples.join(', ')}`
  }
  if (leftOut.length > 0) notes.add(`Rows that add up other rows were left out ${list(leftOut)}.`)
  const doubtful = kept.length > 1 ? kept.filter((row) => subtotals.has(row)) : []
  if (doubtful.length > 0) {
    notes.add(`Rows that may be totals were counted ${list(doubtful)}. If so, filter them out.`)
  }
  return kept
}

function findSubtotals({ table, columns, plainTotals }: Rows): Subtotals {
  const subtotals: Subtotals = new Map()
  const isNamed = table.rows.map((_, row) => holdsTotals(columns, row, namesTotal))
  const unlabelled = unlabelledLastRow(table)
  const hasCandidates = isNamed.some((named, row) => named && !plainTotals.has(row))
  if (!hasCandidates && unlabelled === undefined) return subtotals

  const figures = [...columns.keys()].filter((index) => columns[index]?.type === 'number')
  const sums = figures.flatMap((index) => [
    new RunningSum(table, index, '.'),
    new RunningSum(table, index, ','),
  ])
  for (const [row, named] of isNamed.entries()) {
    const [start] =
      named || row === unlabelled ? sums.flatMap((sum) => sum.startOfTotal(row) ?? []) : []
    // A row with no label is a total only if it adds up the whole table.
    if (named || start === 0) subtotals.set(row, start)

    const isTotal = plainTotals.has(row) || subtotals.get(row) !== undefined
    if (!isTotal) for (const sum of sums) sum.add(row)
    // A row with no figures is the heading of a section.
    if (isTotal || figures.every((index) => columns[index]?.isEmpty(row)))
      for (const sum of sums) sum.startSection(row + 1)
  }
  return subtotals
}

/** Such as "North Total", "Total (net)" or 東京合計, which is written without spaces. */
function namesTotal(label: string): boolean {
  const words = label.match(/[\p{L}-]+/gu) ?? []
  return [words[0] ?? '', words.at(-1) ?? '', label.slice(-2)].some(isTotalLabel)
}

/** Where other rows lack a label too, an empty one means "as above". */
function unlabelledLastRow({ rows }: Table): number | undefined {
  const row = rows.findIndex(([label]) => label === '')
  const isBare = rows[row]?.every((cell) => cell === '' || readNumber(cell))
  return row === rows.length - 1 && row > 1 && isBare ? row : undefined
}

/** The sum of a column so far, and what it was at the start of each section. */
class RunningSum {
  readonly #figureAt: (row: number) => number
  readonly #starts = new Map([[0, 0]])
  #sum = 0

  constructor({ rows }: Table, column: number, separator: DecimalSeparator) {
    this.#figureAt = (row) => figureIn(rows[row]?.[column] ?? '', separator)
  }

  add(row: number): void {
    this.#sum += this.#figureAt(row)
  }

  startSection(row: number): void {
    if (!this.#starts.has(rounded(this.#sum))) this.#starts.set(rounded(this.#sum), row)
  }

  /** The row from which on the figures above this one add up to it. */
  startOfTotal(row: number): number | undefined {
    const figure = this.#figureAt(row)
    return rounded(figure) === 0 ? undefined : this.#starts.get(rounded(this.#sum - figure))
  }
}

/** Most cells can be read in only one way, and need no parsing. */
function figureIn(cell: Cell, separator: DecimalSeparator): number {
  if (typeof cell === 'number' || /^(-?\d+(\.\d\d?)?)?$/.test(cell)) return Number(cell)
  return Number(readNumber(cell)?.readings[separator] ?? 0)
}

/** In ten-thousandths, which hides the noise of binary fractions. */
function rounded(value: number): number {
  return Math.round(value * 10_000)
}
