import type { Block, GridCell } from '../blocks.ts'
import { runsOf } from './paragraphs.ts'

/** A cell as word processors store it: by its edges, with a merge marked on the covered cells. */
export interface EdgedCell {
  blocks: Block[]
  left: number
  right: number
  joins?: 'above' | 'left'
}

export interface EdgedRow {
  cells: EdgedCell[]
  isHeader?: boolean
}

/** Edges that are no further apart than `tolerance` count as one. */
export function tableFromEdges(edged: EdgedRow[], tolerance = 0): Block {
  const edges = new Set(
    edged.flatMap(({ cells }) => cells.flatMap(({ left, right }) => [left, right])),
  )
  const columnAt = new Map<number, number>()
  let [column, last] = [-1, -Infinity]
  for (const edge of [...edges].sort((a, b) => a - b)) {
    if (edge - last > tolerance) [column, last] = [column + 1, edge]
    columnAt.set(edge, column)
  }

  let above = new Map<number, GridCell>()
  const rows = edged.map(({ cells }) => {
    const row: GridCell[] = []
    const placed = new Map<number, GridCell>()
    let end = 0
    for (const { blocks, left, right, joins } of cells) {
      const start = Math.max(end, columnAt.get(left) ?? 0)
      if (start > end) row.push({ runs: [], columnSpan: start - end })
      end = Math.max(start + 1, columnAt.get(right) ?? 0)
      const runs = runsOf(blocks)
      const joined = joins === 'above' ? above.get(start) : joins && row.at(-1)
      const cell = joined ?? { runs, columnSpan: end - start }
      placed.set(start, cell)
      if (!joined) row.push(cell)
      else if (joins === 'above') joined.rowSpan = (joined.rowSpan ?? 1) + 1
      else joined.columnSpan = (joined.columnSpan ?? 1) + end - start
    }
    above = placed
    return row
  })
  return { kind: 'table', rows, headerRows: headerRowsOf(edged.map(({ isHeader }) => isHeader)) }
}

/** How many rows at the top are marked as a header, if any are. */
export function headerRowsOf(marks: (boolean | undefined)[]): number | undefined {
  const count = marks.findIndex((isHeader) => !isHeader)
  return count > 0 ? count : undefined
}

export type CellEdges = Omit<EdgedCell, 'blocks'>

interface OpenTable {
  rows: EdgedRow[]
  cells: Block[][]
  cell: Block[]
}

/** Edges are stored in twentieths of a point, and rounded row by row. */
const edgeTolerance = 30
const deepestTable = 32

/** Builds tables from a flat text in which, as in .doc and RTF, each paragraph says how deep it lies. */
export class TableCollector {
  readonly #body: Block[] = []
  readonly #open: OpenTable[] = []

  add(depth: number, blocks: Block[]): void {
    const target = this.#tableAt(depth)?.cell ?? this.#body
    for (const block of blocks) target.push(block)
  }

  endCell(depth: number): void {
    const table = this.#tableAt(Math.max(1, depth))
    table?.cells.push(table.cell.splice(0))
  }

  endRow(depth: number, edges: CellEdges[], isHeader: boolean): void {
    const table = this.#tableAt(Math.max(1, depth))
    let last = 0
    const cells = table?.cells.splice(0).map((blocks, index) => {
      const place = edges[index] ?? { left: last, right: last + 1000 }
      last = place.right
      return { ...place, blocks }
    })
    if (cells?.length) table?.rows.push({ cells, isHeader })
  }

  finish(): Block[] {
    this.#tableAt(0)
    return this.#body
  }

  /** Ends the tables that lie deeper, and starts those that are missing. */
  #tableAt(wanted: number): OpenTable | undefined {
    const depth = Math.max(0, Math.min(wanted, deepestTable))
    while (this.#open.length > depth) {
      const { rows = [], cells = [], cell = [] } = this.#open.pop() ?? {}
      const table = rows.length > 0 ? [tableFromEdges(rows, edgeTolerance)] : []
      this.add(this.#open.length, [...table, ...cells.flat(), ...cell])
    }
    while (this.#open.length < depth) this.#open.push({ rows: [], cells: [], cell: [] })
    return this.#open.at(-1)
  }
}
