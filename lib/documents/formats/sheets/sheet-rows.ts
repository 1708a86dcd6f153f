import { shownCell } from '../../rendering/render-records.ts'
import { oneLine } from '../../rendering/render-runs.ts'
import { isValue } from '../../tables/headers.ts'
import type { Cell, CellDetail } from '../table.ts'

/** A row as it stands in the file. */
export interface Line {
  cells: Cell[]
  details?: (CellDetail | undefined)[]
}

/** A row that holds something. */
export interface Row {
  /** Empty cells are holes. */
  cells: Cell[]
  details: (CellDetail | undefined)[]
  /** Its values, with each merged cell once, and the columns that they start in. */
  filled: Cell[]
  starts: number[]
  followsGap: boolean
}

const noDetails: Row['details'] = []

export function filledRows(lines: Line[]): Row[] {
  const rows: Row[] = []
  let followsGap = false
  for (const { cells: written, details = noDetails } of lines) {
    const row: Row = { cells: [], details, filled: [], starts: [], followsGap }
    written.forEach((cell, at) => {
      const value = typeof cell === 'string' ? oneLine(cell) : cell
      if (value === '') return
      row.cells[at] = value
      const merge = details[at]?.merge
      if (merge !== undefined && merge === details[at - 1]?.merge) return
      row.filled.push(value)
      row.starts.push(at)
    })
    followsGap = row.filled.length === 0
    if (!followsGap) rows.push(row)
  }
  return rows
}

export function isLabelRow({ filled }: Row): boolean {
  return !filled.some(isValue)
}

/** Its values as the sheet shows them, with their links. */
export function shownValues({ cells, details, starts }: Row): string[] {
  return starts.map((at) => shownCell(cells[at] ?? '', details[at]))
}

export function usedColumns(rows: Row[]): number[] {
  const used = new Set<number>()
  for (const { starts } of rows) for (const column of starts) used.add(column)
  return [...used].sort((a, b) => a - b)
}
