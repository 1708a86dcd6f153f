import { headerDepth, isDataRow } from '../../../tables/headers.ts'
import type { LaidOutPage, Piece } from './lay-out.ts'
import { columnsOf, isFigure } from './table-columns.ts'
import { type Table, textIn } from './table.ts'
import { tableOf } from './unruled-table.ts'

/** The share of a page's height that its margin, with the running header, may take. */
const margin = 0.12

/** A table that may go on overleaf, and the lines that head its page. */
export interface OpenTable {
  table: Table
  runningLines: string[]
}

/** The table that a page ends with, if only a footer comes after it. */
export function openTableOf({ pieces, top, bottom }: LaidOutPage): OpenTable | undefined {
  const index = pieces.findLastIndex(
    ({ table }) => table && table.top < bottom - (bottom - top) * 0.06,
  )
  const table = pieces[index]?.table
  if (!table || table.bottom < top + (bottom - top) * 0.7) return undefined
  const after = pieces.slice(index + 1).flatMap(({ lines }) => lines)
  const isFooter =
    after.length <= 4 &&
    after.every(([phrase]) => (phrase?.y ?? 0) > bottom - (bottom - top) * margin * 1.5)
  return isFooter ? { table, runningLines: pieces.slice(0, 4).map(withoutDigits) } : undefined
}

/** Gives the rest of a table the header from the page before, unless it repeats that itself. */
export function withTableContinued(page: LaidOutPage, open?: OpenTable): LaidOutPage {
  if (!open) return page
  const { pieces, top, bottom } = page
  for (const [index, piece] of pieces.slice(0, 4).entries()) {
    const rest = restOf(open.table, piece)
    if (rest)
      return {
        ...page,
        pieces: pieces.with(index, { ...piece, table: withHeader(rest, open.table) }),
      }
    const text = withoutDigits(piece)
    const isPageNumber =
      /^\W*(\p{L}+\W+){0,2}$/u.test(text) &&
      piece.lines.flat().some((phrase) => /\d/.test(phrase.text)) &&
      (piece.lines[0]?.[0]?.y ?? 0) < top + (bottom - top) * margin
    const isInMargin = (piece.lines.at(-1)?.[0]?.y ?? Infinity) < top + (bottom - top) * 0.065
    if (
      !open.runningLines.includes(text) &&
      !isPageNumber &&
      !isInMargin &&
      !/continued|cont\.|cont'd/i.test(text)
    )
      break
  }
  return page
}

/** The piece as a table with the columns of `start`, if it has them. */
function restOf({ edges }: Table, { table, lines }: Piece): Table | undefined {
  if (table && lines.length === 0) {
    // Left and right pages may have different margins.
    const shift = (table.edges[0] ?? 0) - (edges[0] ?? 0)
    const isAlike =
      table.edges.length === edges.length &&
      table.edges.every((edge, at) => Math.abs(edge - shift - (edges[at] ?? 0)) < 4)
    return isAlike ? table : undefined
  }
  // Without borders, a column that is empty on this page shows only from the page before.
  const starts = lines.map((line) => line.map((phrase) => columnsOf(edges, phrase)))
  const misfits = starts.flat().filter(([first, last]) => first !== last).length
  const fills = starts.some(
    (line) =>
      new Set(line.map(([first]) => first)).size >
      Math.max(1, (edges.length + 1) / 2 - (table ? edges.length : 0)),
  )
  const isCrowded =
    starts.filter((line) => new Set(line.map(([first]) => first)).size < line.length).length >
    lines.length / 2
  if (table?.edges.length === edges.length && misfits < starts.flat().length / 4) return table
  return fills && misfits === 0 && !isCrowded ? tableOf(lines, [], edges) : undefined
}

function withHeader(rest: Table, start: Table): Table {
  const rows = textRowsOf(start, 6)
  const [first = []] = textRowsOf(rest, 1)
  const depth = headerDepth(rows)
  const header = start.cells.filter(({ row }) => row < depth)
  const firstCells = rest.cells.filter(({ row }) => row === 0)
  const repeats = first.join() === rows[0]?.join()
  const namesFigures = first.some(
    (text, column) =>
      text &&
      !isFigure(text) &&
      /\p{L}{3}/u.test(text) &&
      rows.length > depth + 1 &&
      rows.slice(depth).every((row) => isFigure(row[column] ?? '')),
  )
  const isBold =
    firstCells.every(({ phrases }) => phrases.every(({ bold }) => bold)) &&
    !first.some(isFigure) &&
    firstCells.length > 1
  const hasNone = rows[0]?.some(isFigure) && isDataRow(rows[0], rows[1])
  if (repeats || namesFigures || isBold || hasNone) return rest

  const cells = [
    ...header.map((cell) => ({ ...cell, rowSpan: Math.min(cell.rowSpan, depth - cell.row) })),
    ...rest.cells.map((cell) => ({ ...cell, row: cell.row + depth })),
  ]
  return { ...rest, cells, rowCount: rest.rowCount + depth }
}

/** The first rows, with a cell's text in every place that it covers. */
function textRowsOf({ cells, edges, rowCount }: Table, count: number): string[][] {
  const rows = Array.from({ length: Math.min(count, rowCount) }, () =>
    Array<string>(edges.length + 1).fill(''),
  )
  for (const cell of cells) {
    for (const row of rows.slice(cell.row, cell.row + cell.rowSpan))
      row.fill(textIn(cell), cell.column, cell.column + cell.columnSpan)
  }
  return rows
}

function withoutDigits({ lines }: Piece): string {
  return lines
    .flat()
    .map(({ text }) => text.replace(/\d/g, ''))
    .join(' ')
}
