import { childrenOf, type Element, findAll } from '../markup.ts'
import type { Cell } from '../table.ts'

/** The number format of each cell style, without the parts that are printed literally. */
export function numberFormatsOf(styles: Element | undefined): string[] {
  const custom = new Map(
    childrenOf(findAll(styles, 'numFmts')[0]).map(({ attributes }) => [
      attributes.numFmtId,
      attributes.formatCode,
    ]),
  )
  return childrenOf(findAll(styles, 'cellXfs')[0], 'xf').map(({ attributes: { numFmtId } }) =>
    (custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)))
      .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|standard/gi, '')
      .toLowerCase(),
  )
}

/** Only the kind of a format matters here. From 27 up they are East Asian and Thai dates. */
function builtInFormat(id: number): string {
  const within = (first: number, last: number): boolean => id >= first && id <= last
  if (within(9, 10)) return '0%'
  if (id === 46) return '[h]:mm:ss'
  if (within(18, 21) || within(32, 33) || within(45, 47)) return 'h:mm:ss'
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81) ? 'yyyy-mm-dd' : ''
}

/** A workbook stores dates, times and percentages as plain numbers. Only the format tells. */
export function formatNumber(value: number, format: string, startsIn1904: boolean): Cell {
  const lastDate = 2_958_465
  if (/[ymdhs]/.test(format) && value >= 0 && value <= lastDate) {
    const isTime = !/[yd]/.test(format) && /[hs]/.test(format)
    if (isTime && (value < 1 || format.includes('['))) return timeOf(value)
    return dateOf(value, startsIn1904)
  }
  if (format.includes('%')) return `${withoutNoise(value * 100)}%`
  // Postcodes and article numbers keep their leading zeros in the format.
  if (/^0{2,}$/.test(format) && Number.isInteger(value) && value >= 0)
    return String(value).padStart(format.length, '0')
  return withoutNoise(value)
}

/** Spreadsheets show 15 digits. The rest is the noise of binary fractions. */
function withoutNoise(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15))
}

function dateOf(days: number, startsIn1904: boolean): string {
  // Excel counts a 29 February 1900 that never was.
  const epoch = startsIn1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days < 60 ? 31 : 30)
  const moment = new Date(epoch + Math.round(days * 86_400) * 1000).toISOString().slice(0, 19)
  return moment.replace('T00:00:00', '').replace('T', ' ')
}

function timeOf(days: number): string {
  const seconds = Math.round(days * 86_400)
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
  return parts.map((part) => String(part).padStart(2, '0')).join(':')
}
