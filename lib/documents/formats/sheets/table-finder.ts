import {
  columnNames,
  deepestHeader,
  headerDepth,
  isDataRow,
  isValue,
} from '../../tables/headers.ts'
import type { Cell, Table } from '../table.ts'
import { areLabelledValues, labelledValues, mayBeLabelledValues } from './label-values.ts'
import {
  filledRows,
  isLabelRow,
  type Line,
  type Row,
  shownValues,
  usedColumns,
} from './sheet-rows.ts'
import { sideBySide } from './side-by-side.ts'

/** How far down a header is looked for. */
const searchDepth = 30

/** Finds the tables in a grid as people lay it out: with titles, gaps, margins and notes. */
export function findTables(lines: Line[], name?: string): Table[] {
  const rows = filledRows(lines)
  const sides = sideBySide(lines, rows)
  return (sides.length > 1 ? sides.map(filledRows) : [rows])
    .flatMap(tablesDown)
    .map((table, index) => ({
      ...table,
      columns: uniqueNames(table.columns),
      name: index > 0 ? `${name ?? 'table'} (${index + 1})` : name,
    }))
}

function tablesDown(rows: Row[]): Table[] {
  const tables: Table[] = []
  for (let start = 0; start < rows.length;) {
    const [titles, depth] = findHeader(rows.slice(start, start + searchDepth))
    const header = start + titles
    let end = header + depth
    while (end < rows.length && !startsTable(rows, end, header + depth - 1)) end += 1
    tables.push(toTable(rows.slice(start, header), rows.slice(header, end), depth))
    start = end
  }
  return tables
}

/** Where the header starts, and how many rows it has. Its upper rows can look like titles. */
function findHeader(rows: Row[]): [index: number, depth: number] {
  const index = headerIndex(rows)
  const depthFrom = (top: number): number => {
    const depth = depthOf(rows.slice(top))
    return rows.slice(top + 1, top + depth).some(({ followsGap }) => followsGap) ? 1 : depth
  }
  for (let top = Math.max(0, index - 3); top < index; top += 1) {
    const { filled = [], starts = [] } = rows[top] ?? {}
    const isTitle = filled.length === 1 && (starts[0] ?? 0) <= (rows[index]?.starts[0] ?? 0)
    if (!isTitle && top + depthFrom(top) > index) return [top, depthFrom(top)]
  }
  return [index, depthFrom(index)]
}

/** Reports put narrow empty columns between the real ones, which must not part a group. */
function depthOf(rows: Row[]): number {
  const columns = usedColumns(rows)
  const depth = headerDepth(rows.map(({ cells }) => columns.map((at) => cells[at])))
  return Math.max(depth, boldDepth(rows))
}

/** Rows of bold words, above one that is plain, are a header whatever they say. */
function boldDepth(rows: Row[]): number {
  const isBoldLabels = (row: Row): boolean =>
    row.filled.length > 2 && isLabelRow(row) && row.starts.every((at) => row.details[at]?.isBold)
  const depth = rows.findIndex((row) => !isBoldLabels(row))
  const isPlain =
    rows[depth]?.filled.length !== 1 && !rows[depth]?.details.some((each) => each?.isBold)
  return depth <= deepestHeader && isPlain ? depth : 0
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
    if (row.filled.length === 1)
      return (row.starts[0] ?? 0) + 1 < fuller.cells.length || isLabelRow(fuller)
    // Lines such as "Exported, 2024-01-05" stand apart from the header or are much narrower.
    const standsApart = below
      .slice(0, below.indexOf(fuller) + 1)
      .some(({ followsGap }) => followsGap)
    const isNarrow = row.filled.length * 2 <= fuller.filled.length
    const isPairOverHeader =
      row.filled.length === 2 && fuller === next && below[1] !== undefined && !isLabelRow(below[1])
    return isLabelRow(fuller) && (standsApart || isNarrow || isPairOverHeader || !isLabelRow(row))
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
  const top = start < 0 ? [] : rows.slice(index + start, index + start + 8)
  const [labels, values] = top.slice(depthOf(top) - 1)
  if (!labels || !values || !isLabelRow(labels) || isSameRow(labels, header)) return false
  const headsValues = (row: Row): boolean =>
    labels.cells.some(
      (label, column) =>
        /^(?!n\/?a$|null$|none$)\p{L}/iu.test(String(label)) && isValue(row.cells[column]),
    )
  return headsValues(values) && (start > 0 || headsValues(above))
}

function toTable(titles: Row[], rows: Row[], depth: number): Table {
  if (depth === 1 && areLabelledValues(rows)) {
    return { ...labelledValues(rows), captions: captionsOf(titles), warnings: [] }
  }
  const [first, second] = rows
  const hasHeader =
    first &&
    (depth > 1 || !isDataRow(first.filled, second && first.starts.map((at) => second.cells[at])))
  const header = rows.slice(0, hasHeader ? depth : 0)
  const body = rows.filter((row) => !header.some((line) => isSameRow(row, line)))
  const notes = header.some(({ filled }) => filled.length > 1) ? body.splice(notesIndex(body)) : []

  const positions = usedColumns([...header, ...body])
  const labels = header.map(({ cells, details }) =>
    cells.map((cell, at): Cell => details[at]?.shown ?? cell),
  )
  const units = endsInUnits(header, body) ? labels.pop() : undefined
  const names = columnNames(labels)
  const mayLackHeader = header.length === 1 && mayBeLabelledValues([...header, ...body])
  const overlong = hasHeader
    ? body.findIndex(({ starts }) => (starts.at(-1) ?? 0) >= names.length)
    : -1
  const hasDetails = body.some(({ details }) => details.length > 0)
  return {
    columns: positions.map((at, index) => names[at] || `column ${index + 1}`),
    rows: body.map(({ cells }) => positions.map((at) => cells[at] ?? '')),
    ...(units && { units: positions.map((at) => String(units[at] ?? '').replace(/^-$/, '')) }),
    ...(mayLackHeader && { mayLackHeader }),
    ...(hasDetails && { details: body.map(({ details }) => positions.map((at) => details[at])) }),
    captions: [...captionsOf(titles), ...captionsOf(notes)],
    warnings: [
      !hasHeader && 'The first row holds values, so the table is read as having no header.',
      mayLackHeader && 'The first row is read as the header, but it may be a label and its value.',
      overlong >= 0 &&
        `Row ${overlong + 1} has more cells than the header, so its values may be shifted.`,
    ].filter((warning) => typeof warning === 'string'),
  }
}

/** Whether a header's second row stands only over figures, whose columns the first tells apart. */
function endsInUnits([upper, lower, third]: Row[], [first]: Row[]): boolean {
  if (!upper || !lower || third) return false
  const columns = lower.starts.filter((at) => lower.cells[at] !== '-')
  const names = new Set<unknown>(columns.map((at) => upper.cells[at]))
  const areDistinct = !names.has(undefined) && names.size === columns.length
  return areDistinct && columns.every((at) => isValue(first?.cells[at] ?? 0))
}

/** Several lines of two cells, as above the items of an invoice, are labels with their values. */
function captionsOf(rows: Row[]): string[] {
  const arePairs = rows.filter(({ filled }) => filled.length === 2).length > 1
  return rows
    .map(shownValues)
    .map((texts) =>
      texts.join(arePairs && texts.length === 2 && !texts[0]?.endsWith(':') ? ': ' : ' '),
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
  const counts = new Map<string, number>()
  return names.map((name) => {
    let [unique, count] = [name, counts.get(name) ?? 1]
    while (counts.has(unique)) unique = `${name} (${++count})`
    counts.set(unique, 1).set(name, count)
    return unique
  })
}
