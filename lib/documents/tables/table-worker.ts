import type { FileLimits } from '../file-limits.ts'
import type { Table } from '../formats/table.ts'
import { parseTables } from '../parse-file.ts'
import { skip } from '../skipped.ts'
import { serveJobs } from '../workers/worker-protocol.ts'
import { Column } from './column.ts'
import { type QueryResult, runQuery } from './run-query.ts'
import { findNamed, invalidQuery, namesOf, type TableQuery } from './table-query.ts'
import { type UsedRows, usedRowsOf } from './used-rows.ts'

export interface TableJob {
  path: string
  limits: FileLimits
  /** Without one, the file's tables are described. */
  query?: TableQuery
}

export interface TableOutline {
  rows: number
  /** The first hundred, such as `price (number, like 2,50)`. */
  columns: string[]
}

export type TableReport = { sheet?: string } & (
  TableOutline | (QueryResult & { usedRows: UsedRows })
)

serveJobs<TableJob, TableReport>(async ({ path, limits, query }) => {
  const tables = (await parseTables(path, limits)).filter(({ columns }) => columns.length > 0)
  if (!query) return tables.map((table) => ({ sheet: table.name, ...outlineOf(table) }))
  const table = choose(tables, query.sheet)
  const result = runQuery(table, query)
  return [{ sheet: table.name, ...result, usedRows: usedRowsOf(table, query, result) }]
})

function choose(tables: Table[], sheet: string | undefined): Table {
  const [first] = tables
  if (!first) throw skip('no-text', 'The file holds no table.')
  if (tables.length === 1 && (!sheet || !first.name)) return first
  const named = tables.map((table) => ({ table, name: table.name ?? 'table' }))
  if (!sheet) throw invalidQuery(`The file holds several tables. Pass sheet: ${namesOf(named)}.`)
  return findNamed(named, sheet, 'sheet').table
}

function outlineOf(table: Table): TableOutline {
  const columns = table.columns.slice(0, 100).map((name, index) => {
    const column = new Column(index, { table, notes: new Set() })
    const example = column.cell(table.rows.findIndex((row) => row[index] !== ''))
    return `${name} (${column.type}, like ${String(example).slice(0, 40).toWellFormed()})`
  })
  return { rows: table.rows.length, columns }
}
