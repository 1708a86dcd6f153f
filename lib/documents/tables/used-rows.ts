import { clip } from '../../core/clip.ts'
import type { Table } from '../formats/table.ts'
import { shownCell } from '../rendering/render-records.ts'
import type { QueryResult } from './run-query.ts'
import type { TableQuery } from './table-query.ts'

/** Kept with the citation, which then stays true when the file changes. */
export interface UsedRows {
  columns: string[]
  rows: { number: number; cells: string[] }[]
  count: number
}

// Every citation is stored in its chat, and sent to the page with it.
const mostRows = 100
const mostColumns = 12
const longestCell = 80

/** The first rows that went into a result. Of a wide table, the columns in the query come first. */
export function usedRowsOf(table: Table, query: TableQuery, result: QueryResult): UsedRows {
  const asked = JSON.stringify(query).toLowerCase()
  const isAsked = (index: number): number =>
    Number(asked.includes(JSON.stringify(table.columns[index]).toLowerCase()))
  const shown = [...table.columns.keys()]
    .sort((a, b) => isAsked(b) - isAsked(a))
    .slice(0, mostColumns)
    .sort((a, b) => a - b)

  const rows: UsedRows['rows'] = []
  for (const [first, last] of result.rowRanges) {
    for (let number = first; number <= last && rows.length < mostRows; number++) {
      const [cells, details] = [table.rows[number - 1], table.details?.[number - 1]]
      rows.push({
        number,
        cells: shown.map((at) => clip(shownCell(cells?.[at] ?? '', details?.[at]), longestCell)),
      })
    }
  }
  const columns = shown.map((at) => clip(table.columns[at] ?? '', longestCell))
  return { columns, rows, count: result.matchingRows }
}
