import { isTotalLabel, isValue } from '../../tables/headers.ts'
import { type Line, type Row, usedColumns } from './sheet-rows.ts'

/**
 * Parts a sheet at each empty column that has a table of its own on either side. Reports also put
 * empty columns inside one table, so the sides must show that their rows do not belong together.
 */
export function sideBySide(lines: Line[], rows: Row[]): Line[][] {
  const used = usedColumns(rows)
  const groups: number[][] = []
  for (const [index, column] of used.entries()) {
    if (used[index - 1] !== column - 1) groups.push([])
    groups.at(-1)?.push(column)
  }
  if (groups.length < 2) return [lines]
  const sides = groups.map((columns) => sideOf(rows, columns))
  const starts = sides.flatMap((side, index) => {
    const left = sides[index - 1]
    return side && left && areApart(left, side) ? side.start : []
  })
  if (starts.length === 0) return [lines]
  return [0, ...starts].map((start, index) =>
    lines.map(({ cells, details }) => ({
      cells: cells.slice(start, starts[index]),
      details: details?.slice(start, starts[index]),
    })),
  )
}

interface Side {
  start: number
  /** The cells of its first column. */
  labels: string[]
  lastRow: number
}

/** Neighbouring columns, if they could be a table: labels in the first, and figures beside them. */
function sideOf(rows: Row[], [start = 0, ...others]: number[]): Side | undefined {
  const own = rows.filter(({ cells }) => others.some((at) => cells[at] !== undefined))
  const labels = own.map(({ cells }) => cells[start])
  const hasFigures = own.some(({ cells }) => others.some((at) => isValue(cells[at])))
  if (!hasFigures || labels.some((label) => label === undefined || isValue(label))) return undefined
  return { start, labels: labels.map(String), lastRow: rows.lastIndexOf(own.at(-1)!) }
}

function areApart(left: Side, right: Side): boolean {
  return (
    left.labels[0] === right.labels[0] ||
    left.lastRow !== right.lastRow ||
    [...left.labels.slice(1), ...right.labels.slice(1)].some(isTotalLabel)
  )
}
