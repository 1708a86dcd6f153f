import type { Block, Part } from '../../blocks.ts'
import { chartBlocks } from '../chart.ts'
import type { Storage } from '../compound-file.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { Sheet } from '../sheets/sheet.ts'
import type { Unpacking } from '../unpacking.ts'
import { beforeNul, Cursor } from './cursor.ts'
import { readXlsChart } from './xls-chart.ts'
import { readXlsDrawings } from './xls-drawings.ts'
import { recordsFrom, StringReader, type XlsRecord } from './xls-records.ts'
import { readWorkbook, type SheetEntry, type Workbook } from './xls-workbook.ts'

// The records of Excel 5 to 2003, after Microsoft's specification [MS-XLS].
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
const cellTypes = new Set(Object.values(cell))
const errors = new Map([
  [0, '#NULL!'],
  [7, '#DIV/0!'],
  [15, '#VALUE!'],
  [23, '#REF!'],
  [29, '#NAME?'],
  [36, '#NUM!'],
])

/** The tables and drawings of every visible sheet, with the values that were last calculated. */
export function readXls(storage: Storage, unpacking: Unpacking, objects: EmbeddedObjects): Part[] {
  const stream = storage.stream('Workbook') ?? storage.stream('Book') ?? Buffer.alloc(0)
  const workbook = readWorkbook(stream, objects)
  function* recordsAt(start: number): Generator<XlsRecord> {
    for (const record of recordsFrom(stream, start)) {
      // Many sheets can claim the same records.
      unpacking.spend(record.body.length)
      yield record
    }
  }

  // A chart may show the cells of any sheet, even a hidden one.
  const read = new Map<SheetEntry, { sheet: Sheet; others: XlsRecord[] }>()
  const contentOf = (entry: SheetEntry): { sheet: Sheet; others: XlsRecord[] } => {
    const known = read.get(entry)
    if (known) return known
    const sheet = new Sheet(entry.name, unpacking)
    const others = entry.kind === 'grid' ? readCells(recordsAt(entry.start), sheet, workbook) : []
    read.set(entry, { sheet, others })
    return { sheet, others }
  }
  const chartAt = (start: number): Block[] => {
    const chart = readXlsChart(recordsAt(start), {
      codePage: workbook.codePage,
      sheetAt(reference) {
        const entry = workbook.references[reference]
        return entry && contentOf(entry).sheet
      },
    })
    if (chart.series.length > 0 && chart.series.every(({ values }) => values.size === 0))
      objects.leaveOut('The data of a chart', 'It is not saved with the chart.')
    return chartBlocks(chart)
  }

  return workbook.sheets.flatMap((entry) => {
    if (!entry.isVisible) return []
    const { sheet, others } = contentOf(entry)
    const charts =
      entry.kind === 'chart' ? [entry.start] : others.flatMap(({ chartStart }) => chartStart ?? [])
    const drawings = readXlsDrawings(others, sheet, { ...workbook, storage, objects })
    return sheet.parts([...charts.flatMap(chartAt), ...drawings])
  })
}

/** Gives the records that are not about cells. */
function readCells(records: Iterable<XlsRecord>, sheet: Sheet, workbook: Workbook): XlsRecord[] {
  const others: XlsRecord[] = []
  let formula: Buffer | undefined
  for (const record of records) {
    if (record.type === cell.formula) formula = record.body
    if (!cellTypes.has(record.type)) others.push(record)
    // The text that a formula gave follows it in a record of its own.
    else readCell(record, record.type === cell.formulaText ? formula : record.body, sheet, workbook)
  }
  return others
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
      return sheet.setText(row, column, workbook.sharedText(body.readUInt32LE(6)), style?.font)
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
