import { passwordProtected, skip } from '../../skipped.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { builtInFormat, NumberFormat } from '../sheets/number-format.ts'
import { type CellStyle, type Font, sharedTexts, type Stretch } from '../sheets/sheet.ts'
import { Cursor } from './cursor.ts'
import { recordsFrom, stretchesOf, StringReader } from './xls-records.ts'

const global = {
  password: 0x2f,
  codePage: 0x42,
  dateMode: 0x22,
  font: 0x31,
  format: 0x41e,
  style: 0xe0,
  sheet: 0x85,
  strings: 0xfc,
  book: 0x1ae,
  references: 0x17,
}
const sheetKinds = ['grid', undefined, 'chart'] as const

/** What the sheets of a workbook share. */
export interface Workbook {
  /** Set for Excel 95, which knows no Unicode. */
  codePage?: number
  sheets: SheetEntry[]
  /** The sheets that formulas mean, by the numbers that they use. Those of other files are missing. */
  references: (SheetEntry | undefined)[]
  sharedText(index: number): Stretch[]
  fonts: Font[]
  styles: CellStyle[]
}

export interface SheetEntry {
  name: string
  start: number
  kind?: 'grid' | 'chart'
  isVisible: boolean
}

export function readWorkbook(stream: Buffer, objects: EmbeddedObjects): Workbook {
  const version = stream.readUInt16LE(4)
  if (stream.readUInt16LE() !== 0x809 || (version !== 0x500 && version !== 0x600)) {
    throw skip(
      'unsupported-format',
      'The workbook is from Excel 4 or earlier, or is an old chart. Save it as XLSX.',
    )
  }
  const strings: Stretch[][] = []
  const workbook: Workbook = {
    codePage: version === 0x500 ? 1252 : undefined,
    sheets: [],
    references: [],
    sharedText: sharedTexts(strings, objects),
    fonts: [],
    styles: [],
  }
  const { fonts } = workbook
  const isOwnBook: boolean[] = []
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
      workbook.sheets.push({
        name: textAt(6, 1),
        start: body.readUInt32LE(),
        kind: sheetKinds[body.readUInt8(5)],
        isVisible: (body.readUInt8(4) & 3) === 0,
      })
    } else if (type === global.book) isOwnBook.push(body.length === 4 && body[3] === 4)
    else if (type === global.references && !workbook.codePage) {
      for (const list = new Cursor(Buffer.concat([body, ...record.more]), 2); list.left >= 6;) {
        const [book, first] = [list.word(), list.word(), list.word()]
        workbook.references.push(isOwnBook[book] ? workbook.sheets[first] : undefined)
      }
    } else if (type === global.strings) {
      const reader = new StringReader(record, 8, undefined)
      while (!reader.isDone && strings.length < body.readUInt32LE(4))
        strings.push(stretchesOf(reader.read(2), fonts))
    }
  }
  return workbook
}
