import type { Cell, Table } from '../formats/table.ts'
import type { Column } from './column.ts'
import { isTotalLabel } from './headers.ts'

/** Totals, which would make every sum count twice. The notes name them, and a row of units. */
export function nonDataRows(
  { rows, units }: Table,
  columns: Column[],
  notes: Set<string>,
): Set<number> {
  const found = [...rows.keys()].filter((row) => row > 0 && holdsTotals(columns, row))
  const textOf = (cells: Cell[] = []): string => cells.filter((cell) => cell !== '').join(' | ')
  const leftOut = [
    ...(units ? [`under the header (${textOf(units)})`] : []),
    ...found.map((row) => `row ${row + 1} (${textOf(rows[row])})`),
  ]
  if (leftOut.length > 0) {
    const examples = leftOut.slice(0, 3).join(', ')
    notes.add(`Rows of totals or units were left out (${leftOut.length}): ${examples}.`)
  }
  return new Set(found)
}

/** A word for "total", followed by nothing but figures. */
function holdsTotals(columns: Column[], row: number): boolean {
  const first = columns.findIndex((column) => column.cell(row) !== '')
  if (!isTotalLabel(String(columns[first]?.cell(row)))) return false
  return columns
    .slice(first + 1)
    .every(
      (column) =>
        column.isEmpty(row) ||
        column.isNumber(row) ||
        column.cell(row) === columns[first]?.cell(row) ||
        /^(=|[-–—]$)/.test(String(column.cell(row))),
    )
}
