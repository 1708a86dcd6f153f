import type { Cell, Table } from '../formats/table.ts'
import type { Column } from './column.ts'
import { isTotalLabel } from './headers.ts'

/** Totals, which would make every sum count twice. The notes name them, and a row of units. */
export function nonDataRows(table: Table, columns: Column[], notes: Set<string>): Set<number> {
  const { rows, units } = table
  const found = [...rows.keys()].filter((row) => row > 0 && holdsTotals(columns, row, isTotalLabel))
  const leftOut = [
    ...(units ? [`under the header (${textOf(units)})`] : []),
    ...found.map((row) => namedRow(table, row)),
  ]
  if (leftOut.length > 0) {
    const examples = leftOut.slice(0, 3).join(', ')
    notes.add(`Rows of totals or units were left out (${leftOut.length}): ${examples}.`)
  }
  return new Set(found)
}

/** Whether a row starts with a label for a total, followed by nothing but figures. */
export function holdsTotals(
  columns: Column[],
  row: number,
  namesTotal: (label: string) => boolean,
): boolean {
  const first = columns.findIndex((column) => column.cell(row) !== '')
  const label = columns[first]?.cell(row)
  if (!namesTotal(String(label))) return false
  return columns
    .slice(first + 1)
    .every(
      (column) =>
        column.isEmpty(row) ||
        column.isNumber(row) ||
        column.cell(row) === label ||
        /^(=|[-–—]$)/.test(String(column.cell(row))),
    )
}

export function namedRow({ rows }: Table, row: number): string {
  return `row ${row + 1} (${textOf(rows[row])})`
}

function textOf(cells: Cell[] = []): string {
  return cells.filter((cell) => cell !== '').join(' | ')
}
