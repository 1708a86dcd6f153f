import type { Part } from '../../blocks.ts'
import type { Archive } from '../archive.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { childOf, childrenOf, type Element, findAll, isOn, textOf, valueAt } from '../markup.ts'
import { dateText } from '../sheets/date-text.ts'
import { builtInFormat, NumberFormat } from '../sheets/number-format.ts'
import {
  type CellStyle,
  type Font,
  type Range,
  Sheet,
  sharedTexts,
  type Stretch,
} from '../sheets/sheet.ts'
import type { Unpacking } from '../unpacking.ts'
import { parseXml } from '../xml.ts'
import { Relationships } from './relationships.ts'
import { readXlsxDrawings } from './xlsx-drawings.ts'

interface Workbook {
  sharedText(index: number): Stretch[]
  styles: CellStyle[]
}

/** The tables of every visible sheet, with the values that were last calculated. */
export function readXlsx(
  archive: Archive,
  main: string,
  unpacking: Unpacking,
  objects: EmbeddedObjects,
): Part[] {
  const root = parseXml(archive.require(main))
  const links = new Relationships(archive, main)
  const startsIn1904 = /^(1|true)$/.test(findAll(root, 'workbookPr')[0]?.attributes.date1904 ?? '')
  const strings = findAll(links.xmlOfType('sharedStrings'), 'si').map(richText)
  const workbook = {
    sharedText: sharedTexts(strings, objects),
    styles: stylesOf(links.xmlOfType('styles'), startsIn1904),
  }

  return findAll(root, 'sheet')
    .filter(({ attributes }) => !/hidden/i.test(attributes.state ?? ''))
    .flatMap(({ attributes: { id, name } }) => {
      const part = links.part(id)
      const sheet = new Sheet(name, unpacking)
      const sheetLinks = new Relationships(archive, part ?? '')
      const rest = readCells(archive.require(part), sheet, workbook, sheetLinks)
      return sheet.parts(readXlsxDrawings(rest, sheet, sheetLinks, objects))
    })
}

/** Gives the sheet's XML without its rows. */
function readCells(
  source: Buffer,
  sheet: Sheet,
  workbook: Workbook,
  links: Relationships,
): Element {
  let row = -1
  const rest = parseXml(source, (element) => {
    if (element.name !== 'row') return false
    row = Number(element.attributes.r) - 1 >= 0 ? Number(element.attributes.r) - 1 : row + 1
    let column = -1
    for (const cell of childrenOf(element, 'c')) {
      column = cell.attributes.r ? positionOf(cell.attributes.r).column : column + 1
      setCell(sheet, row, column, cell, workbook)
    }
    return true
  })
  for (const { attributes } of findAll(rest, 'mergeCell')) sheet.merge(rangeOf(attributes.ref))
  for (const { attributes } of findAll(rest, 'hyperlink')) {
    const { top, left } = rangeOf(attributes.ref)
    sheet.link(top, left, links.address(attributes.id, attributes.location))
  }
  return rest
}

function setCell(
  sheet: Sheet,
  row: number,
  column: number,
  cell: Element,
  workbook: Workbook,
): void {
  const { t: type = 'n', s: styleIndex = '0' } = cell.attributes
  const style = workbook.styles[Number(styleIndex)]
  const setText = (text: string | Stretch[]): void =>
    sheet.setText(row, column, typeof text === 'string' ? [{ text }] : text, style?.font)
  const value = textOf(childOf(cell, 'v'))
  const formula = textOf(childOf(cell, 'f'))
  const [, address, label] =
    /^HYPERLINK\("([^"#][^"]*)"(?:[,;]\s*"([^"]*)"\)$)?/i.exec(formula) ?? []
  sheet.link(row, column, address)

  if (type === 'inlineStr') setText(richText(childOf(cell, 'is')))
  // A file written by a program may hold formulas that nothing has calculated yet.
  else if (value === '') setText(type !== 'str' && formula ? (label ?? `=${formula}`) : '')
  else if (type === 's') setText(workbook.sharedText(Number(value)))
  else if (type === 'b') setText(String(value === '1' || value === 'true'))
  else if (type === 'd') setText(dateText(value))
  else if (type !== 'n' || !Number.isFinite(Number(value))) setText(value)
  else sheet.setNumber(row, column, Number(value), style)
}

function rangeOf(reference = ''): Range {
  const [from = '', to = from] = reference.split(':')
  const [first, last] = [positionOf(from), positionOf(to)]
  return { top: first.row, left: first.column, bottom: last.row, right: last.column }
}

function positionOf(reference: string): { row: number; column: number } {
  const [, letters = 'A', row] = /^\$?([A-Z]{1,3})\$?(\d+)/.exec(reference.toUpperCase()) ?? []
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0)
  return { row: Number(row) - 1, column: column - 1 }
}

/** Leaves out `rPh`, the pronunciation of Japanese text, which the sheet does not show. */
function richText(item: Element | undefined): Stretch[] {
  return childrenOf(item)
    .filter(({ name }) => name === 't' || name === 'r')
    .map((part) => {
      const properties = childOf(part, 'rPr')
      const text = textOf(childOf(part, 't') ?? part).replace(
        /_x([\da-f]{4})_/gi,
        (_, code: string) => String.fromCharCode(parseInt(code, 16)),
      )
      return { text, font: properties && fontOf(properties) }
    })
}

function stylesOf(styles: Element, startsIn1904: boolean): CellStyle[] {
  const listed = (name: string): Element[] => childrenOf(findAll(styles, name)[0])
  const codes = new Map(
    listed('numFmts').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  )
  const fonts = listed('fonts').map(fontOf)
  const formats = new Map<string | undefined, NumberFormat>()
  return listed('cellXfs').map(({ attributes: { numFmtId, fontId } }) => {
    const format =
      formats.get(numFmtId) ??
      new NumberFormat(codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)), startsIn1904)
    formats.set(numFmtId, format)
    return { format, font: fonts[Number(fontId)] }
  })
}

function fontOf(font: Element): Font {
  const position = valueAt(font, 'vertAlign')
  return {
    name: valueAt(font, 'name') ?? valueAt(font, 'rFont'),
    isBold: isOn(childOf(font, 'b')),
    struck: isOn(childOf(font, 'strike')),
    position: position === 'superscript' || position === 'subscript' ? position : undefined,
  }
}
