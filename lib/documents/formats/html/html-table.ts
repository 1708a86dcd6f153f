import type { Block, Run } from '../../blocks.ts'
import { headerRowsOf } from '../grid.ts'
import { type Element, findAll } from '../markup.ts'

export interface TableReader {
  isShown(element: Element): boolean
  /** The content of the last element of `path`, which starts below the table. */
  runsOf(path: Element[]): Run[]
}

/** A table that holds headings, or tables and no header of its own, lays out the page. */
export function isDataTable(table: Element): boolean {
  const cells = findAll(table, 'td', 'th')
  if (cells.length < 2 || /presentation|none/.test(table.attributes.role ?? '')) return false
  if (findAll(table, 'h1', 'h2', 'h3').length > 0) return false
  return cells.some(({ name }) => name === 'th') || findAll(table, 'table').length === 0
}

export function tableBlock(table: Element, { isShown, runsOf }: TableReader): Block {
  const order = ['thead', 'tbody', 'tfoot']
  const sections = findAll(table, ...order, 'tr').filter(isShown)
  const loose: Element = {
    name: 'tbody',
    attributes: {},
    children: sections.filter(({ name }) => name === 'tr'),
  }
  const groups = [...sections.filter(({ name }) => name !== 'tr'), loose].sort(
    (a, b) => order.indexOf(a.name) - order.indexOf(b.name),
  )

  const rows = groups.flatMap((group) =>
    findAll(group, 'tr')
      .filter(isShown)
      .map((row, index, { length }) => {
        const cells = findAll(row, 'td', 'th').filter(isShown)
        return {
          isHeader:
            group.name === 'thead' ||
            cells.every((cell) => cell.name === 'th' || cell.children.length === 0),
          cells: cells.map((cell) => {
            const { colspan = '1', rowspan = '1' } = cell.attributes
            // A span ends with its group of rows, and one of 0 reaches that far.
            const rowSpan = Math.min(
              rowspan === '0' ? length : parseInt(rowspan) || 1,
              length - index,
            )
            return { runs: runsOf([group, row, cell]), columnSpan: parseInt(colspan) || 1, rowSpan }
          }),
        }
      }),
  )
  return {
    kind: 'table',
    rows: rows.map(({ cells }) => cells),
    headerRows: headerRowsOf(rows.map(({ isHeader }) => isHeader)),
  }
}
