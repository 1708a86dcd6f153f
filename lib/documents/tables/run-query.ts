import { clip } from '../../core/clip.ts'
import type { Cell, Table } from '../formats/table.ts'
import { aggregate } from './aggregate.ts'
import { Column, compareValues, type Value } from './column.ts'
import { Decimal } from './decimal.ts'
import { rowTest } from './filter-rows.ts'
import { nonDataRows } from './non-data-rows.ts'
import { withoutSubtotals } from './subtotals.ts'
import { findNamed, type TableQuery } from './table-query.ts'

export interface QueryResult {
  /** Rows in the table, and rows that passed the filters. */
  totalRows: number
  matchingRows: number
  /** The first and last number of each run of matching rows, for the first hundred runs. */
  rowRanges: [first: number, last: number][]
  columns: string[]
  rows: (Cell | null)[][]
  /** What was assumed, left out or cut short. */
  notes: string[]
}

interface Selection {
  rows: number[]
  column: (name: string) => Column
  notes: Set<string>
}

interface Listing {
  columns: string[]
  rows: QueryResult['rows']
  /** How many rows there are before `limit` and `offset`. */
  available: number
}

const longestCell = 300
const mostRanges = 100

export function runQuery(table: Table, query: TableQuery): QueryResult {
  const notes = new Set(table.warnings)
  const columns = table.columns.map((_, index) => new Column(index, { ...query, table, notes }))
  const column = (name: string): Column => findNamed(columns, name, 'column')

  const plainTotals = nonDataRows(table, columns, notes)
  const all = [...table.rows.keys()].filter((row) => !plainTotals.has(row))
  const tests = (query.filters ?? []).map((filter) => rowTest(column(filter.column), filter))
  const combine = query.match === 'any' && tests.length > 0 ? 'some' : 'every'
  const matching = all.filter((row) => tests[combine]((test) => test(row)))

  const isGrouped = query.aggregates?.length || query.groupBy?.length
  const rows = isGrouped
    ? withoutSubtotals(matching, { table, columns, plainTotals }, notes)
    : matching
  const select = query.select?.length ? query.select.map(column) : columns
  const selection = { rows, column, notes }
  const { available, ...listing } = isGrouped
    ? listGroups(selection, query)
    : listRows(selection, select, query)
  if (listing.rows.length < available) {
    notes.add(
      `Only ${listing.rows.length} of ${available} results are shown. See limit and offset.`,
    )
  }
  return {
    totalRows: all.length,
    matchingRows: rows.length,
    rowRanges: rangesOf(rows),
    ...listing,
    notes: [...notes],
  }
}

function rangesOf(rows: number[]): QueryResult['rowRanges'] {
  const ranges: QueryResult['rowRanges'] = []
  for (const row of rows) {
    const last = ranges.at(-1)
    if (last?.[1] === row) last[1] = row + 1
    else if (ranges.length < mostRanges) ranges.push([row + 1, row + 1])
  }
  return ranges
}

/** Cells are shown as they are written, so that looking at a table never fails. */
function listRows({ rows, column }: Selection, select: Column[], query: TableQuery): Listing {
  const { sort = [], offset = 0, limit = 20 } = query
  const keys = sort.map((key) => column(key.column))
  const sorted = sortedBy(rows, sort, (row) => keys.map((key) => key.value(row)))
  return {
    columns: select.map(({ name }) => name),
    rows: sorted
      .slice(offset, offset + limit)
      .map((row) => select.map((each) => shown(each.cell(row)))),
    available: rows.length,
  }
}

function listGroups({ rows, column, notes }: Selection, query: TableQuery): Listing {
  const { groupBy = [], sort = [], offset = 0, limit = 100 } = query
  const keys = groupBy.map(column)
  const measures = (
    query.aggregates?.length ? query.aggregates : [{ function: 'count' as const }]
  ).map((measure) => {
    const source = measure.column && measure.column !== '*' ? column(measure.column) : undefined
    const empty = rows.filter((row) => source?.isEmpty(row)).length
    if (empty > 0) notes.add(`"${source?.name}" has no value in ${empty} of the matching rows.`)
    return {
      kind: measure.function,
      source,
      name: measure.function + (source ? `(${source.name})` : ''),
    }
  })

  const results = groupsOf(rows, keys, query).map((group) => [
    ...group.labels,
    ...measures.map(({ kind, source }) => aggregate(kind, source, group.rows, notes)),
  ])
  const headings = [...keys, ...measures].map(({ name }, index) => ({ name, index }))
  const positions = sort.map((key) => findNamed(headings, key.column, 'result to sort by').index)
  const sorted = sortedBy(results, sort, (result) =>
    sort.length > 0 ? positions.map((at) => result[at]) : result,
  )
  return {
    columns: headings.map(({ name }) => name),
    rows: sorted.slice(offset, offset + limit).map((result) => result.map(shown)),
    available: results.length,
  }
}

interface Group {
  labels: (Value | undefined)[]
  rows: number[]
}

function groupsOf(rows: number[], keys: Column[], { datePeriod }: TableQuery): Group[] {
  if (keys.length === 0) return [{ labels: [], rows }]
  const dateLength = datePeriod && { year: 4, month: 7, day: 10 }[datePeriod]
  const groups = new Map<string, Group>()
  for (const row of rows) {
    const labels = keys.map((key) =>
      dateLength && key.type === 'date'
        ? key.value(row)?.toString().slice(0, dateLength)
        : key.label(row),
    )
    const id = JSON.stringify(labels)
    const group = groups.get(id) ?? { labels, rows: [] }
    group.rows.push(row)
    groups.set(id, group)
  }
  return [...groups.values()]
}

/** Empty values come last in either direction. */
function sortedBy<Item>(
  items: Item[],
  directions: { descending?: boolean }[],
  keysOf: (item: Item) => (Value | undefined)[],
): Item[] {
  return items
    .map((item) => ({ item, keys: keysOf(item) }))
    .sort((first, second) => {
      for (const [index, a] of first.keys.entries()) {
        const b = second.keys[index]
        const order =
          a === undefined || b === undefined
            ? Number(a === undefined) - Number(b === undefined)
            : compareValues(a, b) * (directions[index]?.descending ? -1 : 1)
        if (order !== 0) return order
      }
      return 0
    })
    .map(({ item }) => item)
}

function shown(value: Value | Cell | undefined): Cell | null {
  if (value instanceof Decimal) return value.toJSON()
  if (typeof value !== 'string') return value ?? null
  return clip(value, longestCell) || null
}
