import type { GridCell } from '../../../blocks.ts'
import type { Fragment } from './fragments.ts'
import { runsOf } from './paragraphs.ts'

/** A cell by its top left corner. */
export interface PlacedCell {
  row: number
  column: number
  rowSpan: number
  columnSpan: number
  phrases: Fragment[]
}

export interface Table {
  cells: PlacedCell[]
  rowCount: number
  /** The places between its columns. */
  edges: number[]
  top: number
  bottom: number
}

export function textIn({ phrases }: PlacedCell): string {
  return phrases.map(({ text }) => text).join(' ')
}

/** Rows of cells as in HTML, with an empty cell in each place that no other covers. */
export function gridOf({ cells, rowCount, edges }: Table, fromTheRight: boolean): GridCell[][] {
  const width = edges.length + 1
  const inOrder = (row: GridCell[]): GridCell[] => (fromTheRight ? row.reverse() : row)
  // Each row of a form has borders of its own. On one grid, every text would be repeated many times.
  if (
    cells.reduce((sum, { columnSpan }) => sum + columnSpan, 0) > cells.length * 2.2 &&
    width > 6
  ) {
    const rows = Array.from({ length: rowCount }, (): GridCell[] => [])
    for (const { row, phrases } of cells) rows[row]?.push({ runs: runsOf(phrases) })
    return rows.map(inOrder)
  }
  const grid = Array.from({ length: rowCount }, () =>
    Array.from({ length: width }, (): GridCell[] => [{ runs: [] }]),
  )
  for (const { row, column, rowSpan, columnSpan, phrases } of cells) {
    for (const covered of grid.slice(row, row + rowSpan))
      covered.fill([], column, column + columnSpan)
    grid[row]?.splice(column, 1, [{ runs: runsOf(phrases), rowSpan, columnSpan }])
  }
  return grid.map((row) => inOrder(row.flat()))
}
