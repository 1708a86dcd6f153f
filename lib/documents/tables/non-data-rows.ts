import type { Table } from '../formats/table.ts'
import type { Column } from './column.ts'

const totalLabel =
  /^((grand |sub-?)?totals?( général| general)?|sum|(gesamt|zwischen)?summe|gesamt|totale|totaal|summa|итого|всего|合計|合计|总计|小計|小计|합계):?$/i

/** Totals, which would make every sum count twice, and a row of units. The notes name them. */
export function nonDataRows({ rows }: Table, columns: Column[], notes: Set<string>): Set<number> {
  const found = [...rows.keys()].filter((row) =>
    row === 0 ? holdsUnits(columns) : holdsTotals(columns, row),
  )
  const examples = found
    .slice(0, 3)
    .map((row) => `row ${row + 1} (${rows[row]?.filter((cell) => cell !== '').join(' | ')})`)
  if (found.length > 0) {
    notes.add(`Rows of totals or units were left out (${found.length}): ${examples.join(', ')}.`)
  }
  return new Set(found)
}

/** A word for "total", followed by nothing but figures. */
function holdsTotals(columns: Column[], row: number): boolean {
  const first = columns.findIndex((column) => column.cell(row) !== '')
  if (!totalLabel.test(String(columns[first]?.cell(row)))) return false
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

/** Short labels above the numbers, and nothing above the text. */
function holdsUnits(columns: Column[]): boolean {
  const filled = columns.filter((column) => !/^-?$/.test(String(column.cell(0))))
  const isUnit = (column: Column): boolean =>
    /^\D\S{0,9}$/.test(String(column.cell(0))) &&
    !column.isNumber(0) &&
    !column.isEmpty(0) &&
    column.type === 'number'
  return columns.length > 1 && filled.length > 0 && filled.every(isUnit)
}
