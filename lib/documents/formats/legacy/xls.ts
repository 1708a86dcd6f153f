import type { Part } from '../../blocks.ts'
import { skip } from '../../skipped.ts'
import { passwordProtected } from '../archive.ts'
import { builtInFormat, NumberFormat } from '../sheets/number-format.ts'
import { type CellStyle, type Font, Sheet, type Stretch } from '../sheets/sheet.ts'
import { tablePart } from '../table.ts'
import type { Unpacking } from '../unpacking.ts'
import { beforeNul, Cursor } from './cursor.ts'
import { recordsFrom, type RichText, StringReader, type XlsRecord } from './xls-records.ts'

// The records of Excel 5 to 2003, after Microsoft's specification [MS-XLS].
const global = {
  password: 0x2f,
  codePage: 0x42,
  dateMode: 0x22,
  font: 0x31,
  format: 0x41e,
  style: 0xe0,
  sheet: 0x85,
  strings: 0xfc,
}
const cell = {
  sharedText: 0xfd,
  text: 0x204,
  richText: 0xd6,
  number: 0x203,
  shortNumber: 0x27e,
  shortNumbers: 0xbd,
  formula: 6,
  formulaText: 0x207,
  booleanOrError: 0x205,
  merges: 0xe5,
  link: 0x1b8,
}
const errors = new Map([
  [0, '#NULL!'],
  [7, '#DIV/0!'],
  [15, '#VALUE!'],
  [23, '#REF!'],
  [29, '#NAME?'],
  [36, '#NUM!'],
])

interface Workbook {
  codePage?: number
  sheets: { name: string; start: number }[]
  strings: Stretch[][]
  styles: CellStyle[]
}

/** The tables of every visible sheet, with the values that were last calculated. */
export function readXls(stream: Buffer, unpacking: Unpacking): Part[] {
  const workbook = readGlobals(stream)
  return workbook.sheets.flatMap(({ name, start }) => {
    const sheet = new Sheet(name, unpacking)
    let formula: Buffer | undefined
    for (const record of recordsFrom(stream, start)) {
      // Many sheets can claim the same records.
      unpacking.spend(record.body.length)
      if (record.type === cell.formula) formula = record.body
      // The text that a formula gave follows it in a record of its own.
      readCell(record, record.type === cell.formulaText ? formula : record.body, sheet, workbook)
    }
    return sheet.tables().map(tablePart)
  })
}

function readGlobals(stream: Buffer): Workbook {
  const version = stream.readUInt16LE(4)
  if (stream.readUInt16LE() !== 0x809 || (version !== 0x500 && version !== 0x600)) {
    throw skip(
      'unsupported-format',
      'The workbook is from Excel 4 or earlier, or is an old chart. Save it as XLSX.',
    )
  }
  const workbook: Workbook = {
    codePage: version === 0x500 ? 1252 : undefined,
    sheets: [],
    strings: [],
    styles: [],
  }
  const fonts: Font[] = []
  const formats = new Map<number, NumberFormat>()
  let startsIn1904 = false

  for (const record of recordsFrom(stream, 0)) {
    const { type, body } = record
    const textAt = (at: number, lengthBytes: 1 | 2): string =>
      new StringReader(record, at, workbook.codePage).read(lengthBytes).text
    if (type === global.password) throw passwordProtected()
    if (type === global.codePage) workbook.codePage &&= body.readUInt16LE()
    else if (type === global.dateMode) startsIn1904 = body[0] === 1
    else if (type === global.font) {
      const position = ([undefined, 'superscript', 'subscript'] as const)[body.readUInt16LE(8)]
      // No font has the number 4.
      if (fonts.length === 4) fonts.push({})
      fonts.push({
        name: textAt(14, 1),
        struck: Boolean(body.readUInt8(2) & 8),
        isBold: body.readUInt16LE(6) >= 600,
        position,
      })
    } else if (type === global.format) {
      formats.set(
        body.readUInt16LE(),
        new NumberFormat(textAt(2, workbook.codePage ? 1 : 2), startsIn1904),
      )
    } else if (type === global.style) {
      const id = body.readUInt16LE(2)
      if (!formats.has(id)) formats.set(id, new NumberFormat(builtInFormat(id), startsIn1904))
      workbook.styles.push({ font: fonts[body.readUInt16LE()], format: formats.get(id) })
    } else if (type === global.sheet) {
      const isVisibleGrid = (body.readUInt8(4) & 3) === 0 && body[5] === 0
      if (isVisibleGrid) workbook.sheets.push({ name: textAt(6, 1), start: body.readUInt32LE() })
    } else if (type === global.strings) {
      const reader = new StringReader(record, 8, undefined)
      while (!reader.isDone && workbook.strings.length < body.readUInt32LE(4))
        workbook.strings.push(stretchesOf(reader.read(2), fonts))
    }
  }
  return workbook
}

function stretchesOf({ text, fonts: changes }: RichText, fonts: Font[]): Stretch[] {
  let done = changes[0]?.[0] ?? text.length
  const first = { text: text.slice(0, done) }
  const rest = changes.map(([, font], index) => ({
    text: text.slice(done, (done = Math.max(done, changes[index + 1]?.[0] ?? text.length))),
    font: fonts[font],
  }))
  return [first, ...rest]
}

/** `place` is the record that starts with the cell's row, column and style. */
function readCell(
  record: XlsRecord,
  place: Buffer | undefined,
  sheet: Sheet,
  workbook: Workbook,
): void {
  const { type, body } = record
  if (!place || place.length < 6) return
  const [row, column, style] = [
    place.readUInt16LE(),
    place.readUInt16LE(2),
    workbook.styles[place.readUInt16LE(4)],
  ]
  const setText = (text: string): void => sheet.setText(row, column, [{ text }], style?.font)
  const setFlag = (value: number, isError: boolean): void =>
    setText(isError ? (errors.get(value) ?? '#N/A') : String(value === 1))

  switch (type) {
    case cell.sharedText:
      return sheet.setText(row, column, workbook.strings[body.readUInt32LE(6)] ?? [], style?.font)
    case cell.text:
    case cell.richText:
    case cell.formulaText:
      return setText(
        new StringReader(record, type === cell.formulaText ? 0 : 6, workbook.codePage).read(2).text,
      )
    case cell.number:
      return sheet.setNumber(row, column, body.readDoubleLE(6), style)
    case cell.shortNumber:
    case cell.shortNumbers:
      for (let at = 4; at + 6 <= body.length; at += 6) {
        sheet.setNumber(
          row,
          column + (at - 4) / 6,
          shortNumber(body.readInt32LE(at + 2)),
          workbook.styles[body.readUInt16LE(at)],
        )
      }
      return
    case cell.formula:
      if (body.readUInt16LE(12) !== 0xffff)
        sheet.setNumber(row, column, body.readDoubleLE(6), style)
      else if (body[6] === 1 || body[6] === 2) setFlag(body.readUInt8(8), body[6] === 2)
      return
    case cell.booleanOrError:
      return setFlag(body.readUInt8(6), body[7] === 1)
    case cell.merges:
      for (const ranges = new Cursor(body, 2); ranges.left >= 8;) {
        sheet.merge({
          top: ranges.word(),
          bottom: ranges.word(),
          left: ranges.word(),
          right: ranges.word(),
        })
      }
      return
    case cell.link:
      return sheet.link(row, body.readUInt16LE(4), addressIn(body))
  }
}

/** Thirty bits of a whole number or of the top of a double, and whether it counts hundredths. */
function shortNumber(bits: number): number {
  const double = Buffer.alloc(8)
  double.writeInt32LE(bits & ~3, 4)
  return (bits & 2 ? bits >> 2 : double.readDoubleLE()) / (bits & 1 ? 100 : 1)
}

function addressIn(link: Buffer): string | undefined {
  const webAddressClass = link.indexOf('e0c9ea79f9bace118c8200aa004ba90b', 32, 'hex')
  return webAddressClass < 0 ? undefined : beforeNul(link.toString('utf16le', webAddressClass + 20))
}
