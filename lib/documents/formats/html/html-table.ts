import type { Block } from '../../blocks.ts'
import { headerRowsOf } from '../grid.ts'
import { childrenOf, type Element, elementOf, findAll } from '../markup.ts'
import { runsOf } from '../paragraphs.ts'

export interface TableReader {
  isShown(element: Element): boolean
  /** The content of the last element of `path`, which starts below the table. */
  read(path: Element[]): Block[]
}

const groupNames = ['thead', 'tbody', 'tfoot']

/** A table that holds headings, or tables and no header of its own, lays out the page. */
export function isDataTable(table: Element): boolean {
  const cells = findAll(table, 'td', 'th')
  if (cells.length < 2 || /presentation|none/.test(table.attributes.role ?? '')) return false
  if (findAll(table, 'h1', 'h2', 'h3').length > 0) return false
  return cells.some(({ name }) => name === 'th') || findAll(table, 'table').length === 0
}

/** As in a browser, the caption and whatever stands outside the cells come before the table. */
export function tableBlocks(table: Element, { isShown, read }: TableReader): Block[] {
  const { groups, outside } = partsOf(table, isShown)
  const rows = groups.flatMap((group) =>
    childrenOf(group).map((row, index, { length }) => {
      const cells = childrenOf(row)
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
          return {
            runs: runsOf(read([group, row, cell])),
            columnSpan: parseInt(colspan) || 1,
            rowSpan,
          }
        }),
      }
    }),
  )
  const headerRows = headerRowsOf(rows.map(({ isHeader }) => isHeader))
  return [...read([outside]), { kind: 'table', rows: rows.map(({ cells }) => cells), headerRows }]
}

/** The shown cells in their rows and groups of rows, whose tags a page may leave out. */
function partsOf(
  table: Element,
  isShown: TableReader['isShown'],
): { groups: Element[]; outside: Element } {
  const groups: Element[] = []
  const outside = elementOf('')
  let group: Element | undefined
  let row: Element | undefined
  const startGroup = (tag = elementOf('tbody')): Element => {
    group = { ...tag, children: [] }
    groups.push(group)
    return group
  }
  const startRow = (tag = elementOf('tr')): Element => {
    const { children } = group ?? startGroup()
    row = { ...tag, children: [] }
    children.push(row)
    // Texts on either side of a row must not run together.
    outside.children.push(elementOf('p'))
    return row
  }
  const walk = ({ children }: Element): void => {
    for (const node of children) {
      if (typeof node === 'string') outside.children.push(node)
      else if (!isShown(node)) continue
      else if (node.name === 'td' || node.name === 'th') (row ?? startRow()).children.push(node)
      else if (node.name === 'tr') {
        startRow(node)
        walk(node)
        row = undefined
      } else if (groupNames.includes(node.name)) {
        row = undefined
        startGroup(node)
        walk(node)
        group = row = undefined
      } else if (wrapsCells(node)) walk(node)
      else outside.children.push(node)
    }
  }
  walk(table)
  groups.sort((a, b) => groupNames.indexOf(a.name) - groupNames.indexOf(b.name))
  return { groups, outside }
}

/** As a form around some rows does. */
function wrapsCells(element: Element): boolean {
  const [first] = findAll(element, 'table', 'tr', 'td', 'th')
  return element.name !== 'table' && first !== undefined && first.name !== 'table'
}
