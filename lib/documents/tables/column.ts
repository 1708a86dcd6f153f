import { FlowhostError } from '../../core/error.ts'
import type { Cell, CellDetail, Table } from '../formats/table.ts'
import { type DateOrder, readDate } from './dates.ts'
import { Decimal } from './decimal.ts'
import { type DecimalSeparator, readNumber } from './numbers.ts'
import type { TableQuery } from './table-query.ts'

/** A number, a date in ISO form, or text. */
export type Value = Decimal | string

export interface ColumnContext extends Pick<TableQuery, 'decimalSeparator' | 'dateOrder'> {
  table: Table
  /** Collects what was assumed or left out, to be reported with the answer. */
  notes: Set<string>
}

type Convention = DecimalSeparator | DateOrder

interface ParsedCell {
  readings: Partial<Record<Convention, Value>>
  unit?: string
}

const missing = /^(|n\/?a|n\.a\.|#n\/a|null|none|nil|nan|\\N|[-–—?.]+)$/i
/** Units that change the size of a number, so that a plain one beside them is not comparable. */
const scale = /^(%|k|m|mm|mn|mio|b|bn|mrd|tsd|万|千|億|亿)$/i
const collator = new Intl.Collator('en', { numeric: true })

export function compareValues(a: Value, b: Value): number {
  if (a === b) return 0
  return a instanceof Decimal && b instanceof Decimal
    ? a.compare(b)
    : collator.compare(String(a), String(b))
}

/** As postcodes and article numbers do, for which 010 is not 10. */
export function hasLeadingZero(text: string): boolean {
  return /^0\d+$/.test(text)
}

/** One column's cells as values. Its other cells settle how one like 1.234 or 01/02/2024 is read. */
export class Column {
  readonly name: string
  readonly #index: number
  readonly #context: ColumnContext
  readonly #parsed = new Map<Cell, ParsedCell>()
  #type?: 'number' | 'date' | 'text'
  #provenConventions?: Convention[]
  #assumed?: Convention
  #unit?: { name: string; row: number }
  #plainRow?: number

  constructor(index: number, context: ColumnContext) {
    this.name = context.table.columns[index] ?? ''
    this.#index = index
    this.#context = context
  }

  /** What at least half of a sample of its cells are. */
  get type(): 'number' | 'date' | 'text' {
    if (this.#type) return this.#type
    const filled = this.#cells().filter((cell) => !missing.test(String(cell)))
    const step = Math.ceil(filled.length / 500)
    const sample = filled.filter((_, index) => index % step === 0)
    const isMostly = (read: (cell: Cell) => unknown): boolean =>
      sample.length > 0 && sample.filter(read).length * 2 >= sample.length
    if (isMostly((cell) => readDate(String(cell)))) return (this.#type = 'date')
    return (this.#type = isMostly(readNumber) ? 'number' : 'text')
  }

  /** As the sheet shows it. */
  cell(row: number): Cell {
    return this.#detail(row)?.shown ?? this.#stored(row)
  }

  /** Whether the file stores it as a number, or it reads as one. */
  isNumber(row: number): boolean {
    return readNumber(this.#stored(row)) !== undefined
  }

  /** Names the merged cell that this row shares with others, if it does. */
  mergeAt(row: number): string | undefined {
    return this.#detail(row)?.merge
  }

  /** Whether its merged cell covers another row or column of the table. */
  isShared(row: number): boolean {
    const { details } = this.#context.table
    const around = [
      [row - 1, 0],
      [row + 1, 0],
      [row, -1],
      [row, 1],
    ]
    return around.some(
      ([at = 0, shift = 0]) => details?.[at]?.[this.#index + shift]?.merge === this.mergeAt(row),
    )
  }

  holds(test: (cell: Cell) => boolean): boolean {
    return this.#context.table.rows.some((_, row) => test(this.cell(row)))
  }

  isEmpty(row: number): boolean {
    return this.cell(row) === '' || (this.type !== 'text' && missing.test(String(this.cell(row))))
  }

  /** The value to calculate or compare with. Throws on a cell that would make the answer wrong. */
  value(row: number): Value | undefined {
    if (this.isEmpty(row)) return undefined
    if (this.type === 'text') return this.#textToOrder(row)
    const value = this.reading(row)
    if (value === undefined) {
      throw this.#refusal(
        row,
        `is not a ${this.type}. Correct the file, or leave it out with a "!=" filter as the first filter.`,
      )
    }
    if (this.type === 'number') this.#checkUnit(row, value)
    return value
  }

  /** The value to show or to group by. A cell that cannot be read stays as it was written. */
  label(row: number): Value | undefined {
    if (this.isEmpty(row)) return undefined
    const text = String(this.cell(row))
    // Leading zeros and units tell values apart that are equal as numbers.
    const isCode = this.type === 'number' && (hasLeadingZero(text) || this.#unitAt(row))
    return this.type === 'text' || isCode ? text : (this.reading(row) ?? text)
  }

  /** The cell as a number or a date, if it is one. Throws if it could be either of two. */
  reading(row: number): Value | undefined {
    const { readings } = this.#parse(this.#stored(row))
    const [one, other] = Object.values(readings).filter((value) => value !== undefined)
    if (other === undefined || (one !== undefined && compareValues(one, other) === 0)) return one

    const convention = this.#convention()
    if (convention) return readings[convention]
    const option = this.type === 'date' ? 'dateOrder' : 'decimalSeparator'
    throw this.#refusal(
      row,
      `could mean ${one} or ${other}. Ask the user which, and pass ${option}.`,
    )
  }

  #stored(row: number): Cell {
    return this.#context.table.rows[row]?.[this.#index] ?? ''
  }

  #detail(row: number): CellDetail | undefined {
    return this.#context.table.details?.[row]?.[this.#index]
  }

  #unitAt(row: number): string | undefined {
    return this.#detail(row)?.unit ?? this.#parse(this.#stored(row)).unit
  }

  #cells(): Cell[] {
    return this.#context.table.rows.map((row) => row[this.#index] ?? '')
  }

  #parse(cell: Cell): ParsedCell {
    let parsed = this.#parsed.get(cell)
    if (parsed) return parsed
    parsed =
      this.type === 'date'
        ? { readings: readDate(String(cell)) ?? {} }
        : (readNumber(cell) ?? { readings: {} })
    this.#parsed.set(cell, parsed)
    return parsed
  }

  #convention(): Convention | undefined {
    const { decimalSeparator, dateOrder } = this.#context
    const proven = this.#proven()
    if (proven.length === 1) return proven[0]
    const chosen = this.type === 'date' ? dateOrder : decimalSeparator
    if (chosen || proven.length > 1) return chosen
    return (this.#assumed ??= this.#assumeFromFile())
  }

  #assumeFromFile(): Convention | undefined {
    const { table, notes } = this.#context
    const alike = table.columns
      .map((_, index) => new Column(index, this.#context))
      .filter(({ type }) => type === this.type)
    const [assumed = this.#usualConvention(), conflicting] = new Set(
      alike.flatMap((column) => column.#proven()),
    )
    if (!assumed || conflicting) return undefined
    const how = this.type === 'date' ? assumed : `with "${assumed}" as the decimal separator`
    notes.add(`"${this.name}" could be read in two ways. It was read ${how}, as the file suggests.`)
    return assumed
  }

  /** Where the decimal separator is a comma, files are separated by something else. */
  #usualConvention(): Convention | undefined {
    if (this.type === 'date')
      return this.#cells().some((cell) => /^\d+\.\d+\./.test(String(cell)))
        ? 'day-first'
        : undefined
    return (this.#context.table.delimiter ?? ',') === ',' ? '.' : undefined
  }

  /** The conventions that some cell cannot be read without. */
  #proven(): Convention[] {
    if (this.#provenConventions) return this.#provenConventions
    const sole = this.#cells().flatMap((cell) => {
      const possible = Object.entries(this.#parse(cell).readings).filter(([, value]) => value)
      return possible.length === 1 ? possible.map(([convention]) => convention as Convention) : []
    })
    return (this.#provenConventions = [...new Set(sole)])
  }

  /** Times, and dates or amounts in a form that is not known, are text. */
  #textToOrder(row: number): string {
    const text = String(this.cell(row))
    if (/\d/.test(text)) {
      this.#context.notes.add(
        `"${this.name}" holds text, so its order is alphabetical. That may not be its order by time or amount.`,
      )
    }
    return text
  }

  #checkUnit(row: number, value: Value): void {
    const name = this.#unitAt(row)
    if (name && !this.#unit) {
      this.#context.notes.add(`"${this.name}" is in ${name}.`)
      this.#unit = { name, row }
    }
    if (!name && String(value) !== '0') this.#plainRow ??= row
    if (!this.#unit) return
    // A plain 5 among dollars is five dollars, but among thousands it could be either.
    const plain = scale.test(this.#unit.name) ? this.#plainRow : undefined
    const odd = name && name !== this.#unit.name ? row : plain
    if (odd === undefined) return
    throw this.#refusal(
      odd,
      `is not in ${this.#unit.name} like row ${this.#unit.row + 1}. Filter for one unit first, with "contains".`,
    )
  }

  #refusal(row: number, problem: string): FlowhostError {
    const cell = JSON.stringify(String(this.cell(row)).slice(0, 80))
    return new FlowhostError(
      'unclear_value',
      `Row ${row + 1} of "${this.name}" holds ${cell}, which ${problem}`,
    )
  }
}
