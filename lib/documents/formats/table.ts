import type { Part } from '../blocks.ts'

/** A number only where the file says so. Text that looks like one stays as it was written. */
export type Cell = string | number

/** What a workbook knows about a cell besides its value. */
export interface CellDetail {
  /** How its format shows a number, such as `€300.00`, and the currency or unit in that. */
  shown?: string
  unit?: string
  link?: string
  isBold?: boolean
  /** Names the merged range that it is part of. The value stands in every cell of the range. */
  merge?: string
}

export interface Table {
  /** Its sheet, or its place in a JSON file. */
  name?: string
  columns: string[]
  /** What a row under the header says of each column, such as `kg`. */
  units?: string[]
  /** Set if `columns` could just as well be a first label and its value. */
  mayLackHeader?: boolean
  /** As wide as `columns`. Rows are counted from 1, without the header and empty rows. */
  rows: Cell[][]
  /** In the same places as `rows`, for the cells that have any. */
  details?: ((CellDetail | undefined)[] | undefined)[]
  /** The title above the table and the notes below it. */
  captions: string[]
  /** What is odd about its shape, for whoever calculates with it. */
  warnings: string[]
  delimiter?: string
}

export function tablePart(table: Table): Part {
  const { name, rows } = table
  return {
    metadata: {
      ...(name !== undefined && { sheet: name }),
      ...(rows.length > 0 && { row_start: 1, row_end: rows.length }),
    },
    blocks: [{ kind: 'records', table }],
  }
}
