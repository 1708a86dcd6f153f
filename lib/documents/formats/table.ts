import type { TextNodeInit } from '../document.ts'

/** A number only where the file says so. Text that looks like one stays as it was written. */
export type Cell = string | number

export interface Table {
  /** Its sheet, or its place in a JSON file. */
  name?: string
  columns: string[]
  /** As wide as `columns`. Rows are counted from 1, without the header and empty rows. */
  rows: Cell[][]
  /** The title above the table and the notes below it. */
  captions: string[]
  /** What is odd about its shape, for whoever calculates with it. */
  warnings: string[]
  delimiter?: string
}

/** Each row is a line that names its columns, so any run of rows can be read alone. */
export function tableSection({ name, columns, rows, captions }: Table): TextNodeInit {
  const lines = rows.map((row) => rowText(columns, row))
  const unused = columns.filter((_, index) => rows.every((row) => row[index] === ''))
  return {
    text: [...captions, ...(unused.length > 0 ? [unused.join(' | ')] : []), ...lines].join('\n'),
    metadata: {
      ...(name !== undefined && { sheet: name }),
      ...(rows.length > 0 && { row_start: 1, row_end: rows.length }),
    },
  }
}

function rowText(columns: string[], row: Cell[]): string {
  return row.flatMap((cell, index) => (cell === '' ? [] : `${columns[index]}: ${cell}`)).join(' | ')
}
