import { oneLine } from '../../rendering/render-runs.ts'
import { type Chart, joinLevels, type Points } from '../chart.ts'
import type { Sheet } from '../sheets/sheet.ts'
import { Cursor } from './cursor.ts'
import { StringReader, type XlsRecord } from './xls-records.ts'

const types = {
  series: 0x1003,
  label: 0x1025,
  labelUse: 0x1027,
  source: 0x1051,
  text: 0x100d,
  scatter: 0x101b,
  savedValues: 0x1065,
  savedNumber: 0x203,
  savedText: 0x204,
}
const labelUses = { title: 1, valueAxis: 2, categoryAxis: 3 }
const tokens = { cell: 0x1a, area: 0x1b, list: 0x09, comma: 0x10, brackets: 0x15 }

/** A series has these sources, by their numbers in the file. */
const [name, values, categories, sizes] = [0, 1, 2, 3]

export interface ChartSources {
  codePage?: number
  /** The sheet that a formula means by this number, if it is one of the same workbook. */
  sheetAt(reference: number): Sheet | undefined
}

/** A chart names the cells that it shows. If it cannot be followed there, it may have saved a copy. */
export function readXlsChart(records: Iterable<XlsRecord>, sources: ChartSources): Chart {
  const chart: Chart = { titles: [], isScatter: false, series: [] }
  const series: Points[][] = []
  /** The series or the label that is being described. */
  let open: Points[] = []
  let saved = values
  const nameOf = (of: Points[]): string => oneLine([...(of[name]?.values() ?? [])].join(' '))

  for (const record of records) {
    const { type, body } = record
    const textAt = (at: number, lengthBytes: 1 | 2): string =>
      new StringReader(record, at, sources.codePage).read(lengthBytes).text
    if (type === types.series) series.push((open = []))
    else if (type === types.label) open = []
    else if (type === types.source) open[body.readUInt8()] = pointsAt(body.subarray(8), sources)
    else if (type === types.text) open[name] = new Map([[0, textAt(2, 1)]])
    else if (type === types.scatter) chart.isScatter = true
    else if (type === types.savedValues) saved = body.readUInt16LE()
    else if (type === types.labelUse) {
      const use = body.readUInt16LE()
      if (use === labelUses.title) chart.titles.unshift(nameOf(open))
      else if (use === labelUses.valueAxis) chart.titles.push(nameOf(open))
      else if (use === labelUses.categoryAxis) chart.categoryTitle = nameOf(open)
    } else if (type === types.savedNumber || type === types.savedText) {
      const [at, points] = [body.readUInt16LE(), series[body.readUInt16LE(2)]?.[saved]]
      if (points && !points.has(at))
        points.set(at, type === types.savedText ? textAt(6, 2) : String(body.readDoubleLE(6)))
    }
  }
  chart.series = series.map((each) => ({
    name: nameOf(each),
    values: each[values] ?? new Map(),
    categories: each[categories] ?? new Map(),
    sizes: each[sizes] ?? new Map(),
  }))
  return chart
}

/** What the cells show that a formula lists. Nothing, if it is more than a list of ranges. */
function pointsAt(formula: Buffer, { sheetAt }: ChartSources): Points {
  const points: Points = new Map()
  let count = 0
  for (const cursor = new Cursor(formula); cursor.left > 0;) {
    const token = cursor.byte() & 0x1f
    if (token === tokens.list) cursor.word()
    if (token === tokens.list || token === tokens.comma || token === tokens.brackets) continue
    const sheet = (token === tokens.cell || token === tokens.area) && sheetAt(cursor.word())
    if (!sheet) return new Map()
    const span = (mask: number): [first: number, last: number] => {
      const first = cursor.word() & mask
      return [first, token === tokens.area ? cursor.word() & mask : first]
    }
    const [[top, bottom], [left, right]] = [span(0xffff), span(0xff)]
    for (const [at, text] of joinLevels(sheet.linesIn({ top, left, bottom, right }).reverse()))
      points.set(count + at, text)
    count += Math.max(bottom - top, right - left) + 1
  }
  return points
}
