import type { GridCell } from '../blocks.ts'
import { oneLine, renderRuns } from './render-runs.ts'
import { skip } from '../skipped.ts'
import { columnNames, headerDepth, isDataRow } from '../tables/headers.ts'

/** The most that HTML allows. */
const widestSpan = 1000
/** A longer text is written once, however many places its cell covers. */
const longestRepeated = 300
/** A longer header would crowd the rows out of a chunk, so each cell names its column instead. */
const longestHeader = 600
/** A few spans can claim more places than there is memory for. */
const mostPlaces = 5_000_000

interface Slot {
  text: string
  /** Where its cell starts. */
  row: number
  column: number
  isMerged: boolean
}

/**
 * A line for each row, with a bar between its cells. A merged cell is written in every place that
 * it covers, and a header of several rows becomes one line, which the splitter can repeat.
 */
export function renderGrid(cells: GridCell[][], headerRows?: number): string {
  const slots = placeCells(cells)
  // Word adds a column wherever the borders of two rows miss each other by a hair.
  const starts = new Set(slots.flatMap((row) => row.flatMap(({ column }) => column)))
  const columns = [...starts].sort((a, b) => a - b)
  const all = slots.map((row) => columns.map((column) => row[column]))
  const isFilled = (row: (Slot | undefined)[]): boolean => row.some((slot) => slot?.text)
  const isBanner = (row: (Slot | undefined)[]): boolean =>
    row.length > 1 && row.every((slot) => slot === row[0])

  const filled = all.filter(isFilled)
  const titleCount = Math.max(
    0,
    filled.findIndex((row) => !isBanner(row)),
  )
  const titles = filled.slice(0, titleCount).map(([slot]) => slot?.text)
  const written = new Set<Slot>()
  const rows = filled.slice(titleCount).map((row) =>
    row.map((slot, at) => {
      if (!slot || (at > 0 && isBanner(row))) return ''
      if (slot.text.length <= longestRepeated) return slot.text
      if (written.has(slot)) return '(the same)'
      written.add(slot)
      return slot.text
    }),
  )

  const declared = all.slice(0, headerRows ?? 0).filter(isFilled).length - titleCount
  // Some writers mark every row as one to repeat on each page.
  const isCredible = declared > 1 && declared < Math.min(rows.length, 6)
  const depth = headerRows === 0 ? 0 : isCredible ? declared : headerDepth(rows)
  const header = depth > 1 ? columnNames(rows.slice(0, depth)) : rows[0]
  const table =
    depth > 0 && header ? headed(header, rows.slice(depth), declared > 0) : rows.map(lineOf)
  return [...titles, table.join('\n')].join('\n\n')
}

function headed(header: string[], rows: string[][], isDeclared: boolean): string[] {
  const looksLikeData = isDataRow(header, rows[0])
  const isWide = header.length > 4 && header.join(' | ').length > longestHeader && rows.length > 0
  if (isWide && (isDeclared || (!looksLikeData && header.every(({ length }) => length < 80)))) {
    return rows.map((row) =>
      lineOf(
        row.flatMap((text, at) => (text ? `${header[at] || `column ${at + 1}`}: ${text}` : [])),
      ),
    )
  }
  // A rule tells the splitter, and a reader, that a row of numbers is the header.
  const rule = isDeclared && looksLikeData && header.length > 1 ? [header.map(() => '---')] : []
  return [header, ...rule, ...rows].map(lineOf)
}

function lineOf(cells: string[]): string {
  return cells
    .map((text) => text.replaceAll('|', '\\|'))
    .join(' | ')
    .trim()
}

/** The grid with each cell in every place that it covers. */
export function placeCells(cells: GridCell[][]): Slot[][] {
  const slots = cells.map((): Slot[] => [])
  let places = 0
  for (const [top, row] of cells.entries()) {
    let column = 0
    for (const { runs, columnSpan = 1, rowSpan = 1 } of row) {
      while (slots[top]?.[column]) column += 1
      const slot = {
        text: oneLine(renderRuns(runs)),
        row: top,
        column,
        isMerged: columnSpan > 1 || rowSpan > 1,
      }
      column += Math.max(1, Math.min(Math.floor(columnSpan) || 1, widestSpan))
      for (const covered of slots.slice(top, top + Math.max(1, rowSpan || 1))) {
        places += column - slot.column
        if (places > mostPlaces)
          throw skip('too-large', 'A table has over five million cells. Split it.')
        for (let at = slot.column; at < column; at += 1) covered[at] ??= slot
      }
    }
  }
  return slots
}
