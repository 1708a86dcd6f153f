import type { Block, Part, Run } from '../../blocks.ts'
import { renderRuns } from '../../rendering/render-runs.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { shownIn } from '../inline/symbol-fonts.ts'
import { type Cell, type CellDetail, type Table, tablePart } from '../table.ts'
import type { Unpacking } from '../unpacking.ts'
import type { Formatted, NumberFormat } from './number-format.ts'
import type { Line } from './sheet-rows.ts'
import { findTables } from './table-finder.ts'

export interface Font extends Pick<Run, 'position' | 'struck'> {
  name?: string
  isBold?: boolean
}

export interface CellStyle {
  format?: NumberFormat
  font?: Font
}

/** Rows and columns count from 0, and the last ones are part of it. */
export interface Range {
  top: number
  left: number
  bottom: number
  right: number
}

/** A stretch of a cell's text. Without a font of its own, it has the cell's. */
export interface Stretch {
  text: string
  font?: Font
}

export function runsIn(stretches: Stretch[], cellFont: Font = {}): Run[] {
  return stretches.map(({ text, font = cellFont }) => ({
    text: shownIn(text, font.name),
    position: font.position,
    struck: font.struck,
  }))
}

/** Looks up the texts that a workbook stores once for all its cells. */
export function sharedTexts(
  texts: Stretch[][],
  objects: EmbeddedObjects,
): (index: number) => Stretch[] {
  return (index) => {
    const text = texts[index]
    if (!text) objects.leaveOut('The text of some cells', 'The file is damaged.')
    return text ?? []
  }
}

export const mostColumns = 16_384
/** What a cell is reckoned to unpack to when a merge or a repeat count makes it. */
export const bytesPerCell = 32

/** The cells of one sheet, which every kind of workbook is read into. */
export class Sheet {
  readonly #name: string | undefined
  readonly #unpacking: Unpacking
  readonly #lines = new Map<number, Required<Line>>()
  readonly #merges: Range[] = []
  readonly #links: [row: number, column: number, address: string][] = []

  constructor(name: string | undefined, unpacking: Unpacking) {
    this.#name = name
    this.#unpacking = unpacking
  }

  setNumber(row: number, column: number, value: number, { format, font }: CellStyle = {}): void {
    if (Number.isFinite(value)) this.set(row, column, format?.read(value) ?? { value }, font)
  }

  setText(row: number, column: number, stretches: Stretch[], cellFont: Font = {}): void {
    this.set(
      row,
      column,
      { value: renderRuns(runsIn(stretches, cellFont)) },
      { isBold: cellFont.isBold },
    )
  }

  /** A number that is struck out becomes text, so that no sum counts it unnoticed. */
  set(row: number, column: number, { value, ...detail }: Formatted, font?: Font): void {
    if (value === '' || !(column >= 0 && column < mostColumns)) return
    const line = this.#lines.get(row) ?? { cells: [], details: [] }
    this.#lines.set(row, line)
    line.cells[column] = font?.struck ? `~~${detail.shown ?? value}~~` : value
    if (font?.struck) return
    if (detail.shown || font?.isBold) line.details[column] = { ...detail, isBold: font?.isBold }
  }

  /** Puts what is drawn over cells, such as a checkbox, before the text of the middle one. */
  prepend({ top, left, bottom }: Omit<Range, 'right'>, text: string): void {
    const row = Math.floor((top + bottom) / 2)
    const line = this.#lines.get(row)
    const { shown = line?.cells[left] ?? '', isBold } = line?.details[left] ?? {}
    if (line?.details[left]) line.details[left] = { isBold }
    this.set(row, left, { value: `${text.trim()} ${shown}`.trim() })
  }

  /** What a range shows, by the place along it. A tall range gives its columns, a wide one its rows. */
  linesIn({ top, left, bottom, right }: Range): Map<number, string>[] {
    const isTall = bottom - top >= right - left
    const lines: Map<number, string>[] = []
    for (const [row, { cells, details }] of this.#lines) {
      this.#unpacking.spend(1)
      if (row < top || row > bottom) continue
      cells.slice(left, right + 1).forEach((cell, across) => {
        const [line, at] = isTall ? [across, row - top] : [row - top, across]
        const shown = details[left + across]?.shown ?? String(cell)
        this.#unpacking.spend(bytesPerCell + shown.length)
        lines[line] = (lines[line] ?? new Map()).set(at, shown)
      })
    }
    return lines.filter(Boolean)
  }

  merge(range: Range): void {
    this.#merges.push(range)
  }

  link(row: number, column: number, address: string | undefined): void {
    if (address) this.#links.push([row, column, address])
  }

  /** Its tables, and then what is drawn on it: text boxes, charts and objects. */
  parts(drawn: Block[] = []): Part[] {
    const tables = this.#tables().map(tablePart)
    return drawn.length > 0
      ? [...tables, { metadata: { sheet: this.#name }, blocks: drawn }]
      : tables
  }

  #tables(): Table[] {
    const rows = [...this.#lines.keys()].sort((a, b) => a - b)
    const places = new Map(rows.map((row, index) => [row, index]))
    for (const [top, left, link] of this.#links) {
      const line = this.#lines.get(top)
      if (line?.cells[left] !== undefined) line.details[left] = { ...line.details[left], link }
    }
    for (const range of this.#merges) this.#fill(range, rows, places.get(range.top) ?? rows.length)
    // One empty row stands for a gap of any height.
    const lines = rows.flatMap((row, index): Line[] => {
      const line = this.#lines.get(row) ?? { cells: [] }
      return row > (rows[index - 1] ?? -1) + 1 ? [{ cells: [] }, line] : [line]
    })
    return findTables(lines, this.#name)
  }

  /** Puts a merged cell's value in every place that it covers, in the rows that hold anything. */
  #fill({ top, left, bottom, right }: Range, rows: number[], first: number): void {
    const origin = this.#lines.get(top)
    const value: Cell | undefined = origin?.cells[left]
    if (value === undefined) return
    const detail: CellDetail = { ...origin?.details[left], merge: `${top},${left}` }
    const end = Math.min(right + 1, mostColumns)
    for (let index = first; (rows[index] ?? Infinity) <= bottom; index += 1) {
      const line = this.#lines.get(rows[index] ?? top)
      this.#unpacking.spend(Math.max(1, end - left) * (bytesPerCell + String(value).length))
      for (let column = left; line && column < end; column += 1) {
        line.cells[column] = value
        line.details[column] = detail
      }
    }
  }
}
