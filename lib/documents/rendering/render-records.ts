import type { Cell, CellDetail, Table } from '../formats/table.ts'
import { oneLine, renderRuns } from './render-runs.ts'

/** Each row is a line that names its columns, so any run of rows can be read alone. */
export function renderRecords(table: Table): string {
  const { rows, details, captions, units } = table
  const columns = table.columns.map((name, at) =>
    units?.[at] ? `${name} (${units[at].replace(/^[([](.*)[)\]]$/, '$1')})` : name,
  )
  // Rows as they stand are right under either reading.
  if (table.mayLackHeader) {
    const shown = rows.map((row, index) =>
      row.map((cell, at) => shownCell(cell, details?.[index]?.[at])),
    )
    return [...captions, ...[columns, ...shown].map((row) => row.join(' | '))].join('\n')
  }
  const lines = rows.map((row, index) =>
    row
      .flatMap((cell, at) =>
        cell === '' ? [] : `${columns[at]}: ${shownCell(cell, details?.[index]?.[at])}`,
      )
      .join(' | '),
  )
  const unused = columns.filter((_, index) => rows.every((row) => row[index] === ''))
  return [...captions, ...(unused.length > 0 ? [unused.join(' | ')] : []), ...lines].join('\n')
}

export function shownCell(cell: Cell, detail: CellDetail | undefined): string {
  const text = detail?.shown ?? String(cell)
  return detail?.link ? oneLine(renderRuns([{ text, link: detail.link }])) : text
}
