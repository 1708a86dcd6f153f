import type { Archive } from '../archive.ts'
import {
  attributeOf,
  childOf,
  childrenOf,
  type Element,
  findAll,
  parseMarkup,
  textOf,
} from '../markup.ts'
import { linkedParts, relationshipsOf } from './relationships.ts'
import type { Cell, Table } from '../table.ts'
import { findTables } from '../sheets/table-finder.ts'
import { formatNumber, numberFormatsOf } from '../sheets/number-format.ts'

interface Workbook {
  strings: string[]
  /** The number format of each cell style. */
  formats: string[]
  startsIn1904: boolean
}

/** The tables of every visible sheet, with the values that were last calculated. */
export function readXlsx(archive: Archive, main: string): Table[] {
  const root = parseMarkup(archive.require(main))
  const links = relationshipsOf(archive, main)
  const workbook = {
    strings: findAll(linkedParts(archive, links, 'sharedStrings')[0], 'si').map(richText),
    formats: numberFormatsOf(linkedParts(archive, links, 'styles')[0]),
    startsIn1904: /^(1|true)$/.test(findAll(root, 'workbookPr')[0]?.attributes.date1904 ?? ''),
  }

  return findAll(root, 'sheet')
    .filter(({ attributes }) => !/hidden/i.test(attributes.state ?? ''))
    .flatMap((sheet) => {
      const link = links.find(({ id }) => id === attributeOf(sheet, 'id'))
      const grid = readGrid(archive.require(link?.part), workbook)
      return findTables(grid, sheet.attributes.name)
    })
}

function readGrid(source: Buffer, workbook: Workbook): Cell[][] {
  const rows = new Map<number, Cell[]>()
  const grid: Cell[][] = []
  let previous = 0

  const addRow = (row: Element): void => {
    const number = Number(row.attributes.r) || previous + 1
    const cells: Cell[] = []
    let column = -1
    for (const cell of childrenOf(row, 'c')) {
      column = cell.attributes.r ? positionOf(cell.attributes.r).column : column + 1
      const value = valueOf(cell, workbook)
      if (value !== '') cells[column] = value
    }
    // One empty row stands for a gap of any height.
    if (number > previous + 1) grid.push([])
    grid.push(cells)
    rows.set((previous = number), cells)
  }

  const sheet = parseMarkup(source, {
    consume(element) {
      if (element.name === 'row') addRow(element)
      return element.name === 'row'
    },
  })
  for (const merge of findAll(sheet, 'mergeCell')) fillDown(rows, merge.attributes.ref ?? '')
  return grid
}

/** A label merged over several rows belongs to each. A number is left alone, to count once. */
function fillDown(rows: Map<number, Cell[]>, range: string): void {
  const [first, last] = range.split(':').map(positionOf)
  const label = first && rows.get(first.row)?.[first.column]
  if (!first || !last || typeof label !== 'string') return
  for (let row = first.row + 1; row <= last.row && rows.has(row); row += 1) {
    const cells = rows.get(row)
    if (cells?.length) cells[first.column] ??= label
  }
}

function positionOf(reference: string): { row: number; column: number } {
  const [, letters = 'A', row] = /^\$?([A-Z]{1,3})\$?(\d+)/.exec(reference.toUpperCase()) ?? []
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0)
  return { row: Number(row), column: column - 1 }
}

function valueOf(cell: Element, { strings, formats, startsIn1904 }: Workbook): Cell {
  const { t: type = 'n', s: style = '0' } = cell.attributes
  if (type === 'inlineStr') return richText(childOf(cell, 'is'))
  const value = textOf(childOf(cell, 'v'))
  // A file written by a program may hold formulas that nothing has calculated yet.
  if (value === '')
    return type !== 'str' && childOf(cell, 'f') ? `=${textOf(childOf(cell, 'f'))}` : ''
  if (type === 's') return strings[Number(value)] ?? ''
  if (type === 'b') return String(value === '1' || value === 'true')
  if (type === 'd') return value.replace(/T00:00:00(\.0+)?Z?$/, '').replace('T', ' ')
  if (type !== 'n' || !Number.isFinite(Number(value))) return value
  return formatNumber(Number(value), formats[Number(style)] ?? '', startsIn1904)
}

function richText(item: Element | undefined): string {
  // `rPh` holds the pronunciation of Japanese text, which the sheet does not show.
  return findAll(item, 't', 'rPh')
    .map((part) => (part.name === 't' ? textOf(part) : ''))
    .join('')
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .normalize()
}
