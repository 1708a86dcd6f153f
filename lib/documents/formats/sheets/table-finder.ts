import { oneLine } from '../sections.ts'
import type { Cell, Table } from '../table.ts'

interface Row {
  /** Empty cells are holes. */
  cells: Cell[]
  filled: Cell[]
  followsGap: boolean
}

/** How far down a header is looked for. */
const searchDepth = 30

/** Finds the tables in a grid as people lay it out: with titles, gaps, margins and notes. */
export function findTables(grid: Cell[][], name?: string): Table[] {
  const rows = filledRows(grid)
  const tables: Table[] = []
  for (let start = 0; start < rows.length;) {
    const header = start + headerIndex(rows.slice(start, start + searchDepth))
    let end = header + 1
    while (end < rows.length && !startsTable(rows, end, header)) end += 1
    const table = toTable(rows.slice(start, header), rows.slice(header, end))
    tables.push({
      ...table,
      name: tables.length > 0 ? `${name ?? 'table'} (${tables.length + 1})` : name,
    })
    start = end
  }
  return tables
}

function filledRows(grid: Cell[][]): Row[] {
  const rows: Row[] = []
  let followsGap = false
  for (const line of grid) {
    const cells: Cell[] = []
    line.forEach((cell, index) => {
      const value = typeof cell === 'string' ? oneLine(cell) : cell
      if (value !== '') cells[index] = value
    })
    if (cells.length > 0) rows.push({ cells, filled: Object.values(cells), followsGap })
    followsGap = cells.length === 0
  }
  return rows
}

/** Numbers, amounts and dates: what a header is not made of. */
function isValue(cell: Cell | undefined): boolean {
  return (
    typeof cell === 'number' || /^[\p{Sc}\s(+−-]*\d[\d\s.,:'/TZ+-]*[\p{Sc}%)]?$/u.test(cell ?? '')
  )
}

function isLabelRow({ filled }: Row): boolean {
  return !filled.some(isValue)
}

function headerIndex(rows: Row[]): number {
  const width = Math.max(...rows.map(({ filled }) => filled.length))
  const isTitle = (row: Row, index: number): boolean => {
    const below = rows.slice(index + 1)
    const [next] = below
    if (!next) return false
    if (/^(#|\/\/) \S/.test(String(row.filled[0])) && row.filled.length < width) return true
    const fuller = below.find(({ filled }) => filled.length > row.filled.length)
    if (!fuller) return false
    // A lone cell at the right is the header of a table whose first column has no name.
    if (row.filled.length === 1) return row.cells.length < fuller.cells.length || isLabelRow(fuller)
    // Lines such as "Exported, 2024-01-05" stand apart from the header or are much narrower.
    const standsApart = below
      .slice(0, below.indexOf(fuller) + 1)
      .some(({ followsGap }) => followsGap)
    const isNarrow = row.filled.length * 2 <= fuller.filled.length
    return isLabelRow(fuller) && (standsApart || isNarrow || !isLabelRow(row))
  }
  // One wide row in a list does not turn everything above it into a title.
  const isList = rows.filter(({ filled }) => filled.length > 1).length < 2 && rows.length > 3
  return isList ? 0 : rows.findIndex((row, index) => !isTitle(row, index))
}

/** After a gap, a new header has labels where the row above the gap has values. */
function startsTable(rows: Row[], index: number, headerAt: number): boolean {
  const [header, above] = [rows[headerAt], rows[index - 1]]
  if (!rows[index]?.followsGap || !header || !above || index - 1 === headerAt) return false
  const start = rows.slice(index, index + 4).findIndex(({ filled }) => filled.length > 1)
  const [labels, values] = start < 0 ? [] : rows.slice(index + start, index + start + 2)
  if (!labels || !values || !isLabelRow(labels) || isSameRow(labels, header)) return false
  const headsValues = (row: Row): boolean =>
    labels.cells.some(
      (label, column) =>
        /^(?!n\/?a$|null$|none$)\p{L}/iu.test(String(label)) && isValue(row.cells[column]),
    )
  return headsValues(values) && (start > 0 || headsValues(above))
}

function toTable(titles: Row[], rows: Row[]): Table {
  const [first, second] = rows
  const header = first && !isDataRow(first, second) ? first : undefined
  const body = rows.filter((row) => !header || !isSameRow(row, header))
  const notes = (header?.filled.length ?? 0) > 1 ? body.splice(notesIndex(body)) : []

  const used = new Set<number>()
  for (const row of [header, ...body]) row?.cells.forEach((_, column) => used.add(column))
  const positions = [...used].sort((a, b) => a - b)
  const overlong = header ? body.findIndex(({ cells }) => cells.length > header.cells.length) : -1
  return {
    columns: uniqueNames(
      positions.map((at, index) => String(header?.cells[at] ?? `column ${index + 1}`)),
    ),
    rows: body.map(({ cells }) => positions.map((at) => cells[at] ?? '')),
    captions: [...titles, ...notes].map(({ filled }) => filled.join(' ')),
    warnings: [
      ...(header ? [] : ['The first row holds values, so the table is read as having no header.']),
      ...(overlong < 0
        ? []
        : [`Row ${overlong + 1} has more cells than the header, so its values may be shifted.`]),
    ],
  }
}

/** Years, months and dates can head columns, but then there are several, or text stands below. */
function isDataRow(row: Row, next: Row | undefined): boolean {
  const values = row.filled.filter(isValue).map(String)
  if (values.every((value) => /^(19|20)\d\d$/.test(value))) return false
  const arePeriods = values.every(
    (value, index) =>
      /^\d{4}-\d\d|^\d+[/.]\d+[/.]/.test(value) || Number(value) === Number(values[0]) + index,
  )
  if (values.length > 1 && arePeriods && !isValue(row.filled[0])) return false
  return row.cells.every(
    (cell, column) =>
      next?.cells[column] === undefined || isValue(cell) === isValue(next.cells[column]),
  )
}

/** Lone cells at the end are notes if a gap sets them apart, or if they read like notes. */
function notesIndex(body: Row[]): number {
  const lastWide = body.findLastIndex(({ filled }) => filled.length > 1)
  const index = body.findIndex(
    ({ filled: [cell], followsGap }, at) =>
      at > lastWide &&
      !isValue(cell) &&
      (followsGap || /^[#*(]|: |(\S+ ){4}|^\d+ (rows|records)/.test(String(cell))),
  )
  return index < 0 || lastWide < 0 ? body.length : index
}

function isSameRow(a: Row, b: Row): boolean {
  if (b.filled.length === 1) return a === b
  return a.filled.length === b.filled.length && a.filled.every((cell, at) => cell === b.filled[at])
}

function uniqueNames(names: string[]): string[] {
  const taken = new Set<string>()
  return names.map((name) => {
    let unique = name
    for (let count = 2; taken.has(unique); count += 1) unique = `${name} (${count})`
    taken.add(unique)
    return unique
  })
}
