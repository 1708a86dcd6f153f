import type { Cell, CellDetail } from '../table.ts'
import { dateOf, timeOf } from './date-text.ts'

export type Formatted = Pick<CellDetail, 'shown' | 'unit'> & { value: Cell }

const lastDate = 2_958_465
const token =
  /"([^"]*)"|\\(.)|[_*].|\[\$([^\]-]*)(?:-([\da-f]+))?[^\]]*\]|\[(?![hms]+\])[^\]]*\]|general|standard|[^]/giu

/** Signs that several currencies share, by the sign and the number of the format's locale. */
const localCurrencies = new Map(
  Object.entries({
    $c09: 'A$',
    $1009: 'CA$',
    $c0c: 'CA$',
    $1409: 'NZ$',
    $80a: 'MX$',
    $c04: 'HK$',
    $3c09: 'HK$',
    $1004: 'S$',
    $4809: 'S$',
    '¥804': 'CN¥',
    kr41d: 'SEK',
    kr414: 'NOK',
    kr406: 'DKK',
    kr40f: 'ISK',
  }),
)

/** The formats that a workbook need not spell out. From 27 up they are East Asian and Thai dates. */
export function builtInFormat(id: number): string {
  const within = (first: number, last: number): boolean => id >= first && id <= last
  if (within(5, 6) || id === 42) return '$#,##0'
  if (within(7, 8) || id === 44) return '$#,##0.00'
  if (within(9, 10)) return '0%'
  if (id === 46) return '[h]:mm:ss'
  if (id === 47) return 'mm:ss.0'
  if (within(18, 21) || within(32, 33) || id === 45) return 'h:mm:ss'
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81) ? 'yyyy-mm-dd' : ''
}

/** A workbook stores dates, amounts and percentages as plain numbers. Only the format tells. */
export class NumberFormat {
  /** For positive numbers, and perhaps for negative ones, for zero and for text. */
  readonly #sections: [Section, ...Section[]]

  constructor(code: string, startsIn1904 = false) {
    const sections: RegExpExecArray[][] = [[]]
    for (const match of code.slice(0, 255).matchAll(token)) {
      if (match[0] === ';') sections.push([])
      else sections.at(-1)?.push(match)
    }
    const [first = [], ...rest] = sections
    const sectionOf = (tokens: RegExpExecArray[]): Section => new Section(tokens, startsIn1904)
    this.#sections = [sectionOf(first), ...rest.map(sectionOf)]
  }

  read(value: number): Formatted {
    if (this.#sections.some(({ condition }) => condition)) return this.#readByCondition(value)
    const [usual, negative, zero] = this.#sections
    const own = (value < 0 ? negative : value === 0 ? zero : undefined) ?? usual
    // Such as Yes for 1 and No for 0.
    if (own.word) return { value, shown: `${value} (${own.word})` }
    const formatted = usual.read(value)
    if (value >= 0 || !formatted.unit) return formatted
    // Ledgers write Dr after one sign and Cr after the other, and both add up.
    const other = own.read(-value)
    const isNamed = /\p{L}/u.test(other.unit ?? '') && other.unit !== formatted.unit
    return isNamed ? { ...formatted, shown: `${value} (${other.shown})` } : formatted
  }

  show(value: number): string {
    const formatted = this.read(value)
    return formatted.shown ?? String(formatted.value)
  }

  /** With conditions, as in `[=1]"Yes";[=0]"No"`, the first section that fits applies. */
  #readByCondition(value: number): Formatted {
    const own = this.#sections.find(({ condition }, index, { length }) =>
      condition ? condition(value) : index !== 1 || length === 2 || value < 0,
    )
    if (own?.word) return { value, shown: `${value} (${own.word})` }
    const formatted = own?.read(value)
    if (typeof formatted?.value === 'string') return formatted
    // Amounts all get one unit, so that "1 day" and "2 days" add up.
    return this.#sections.find(({ hasDigits }) => hasDigits)?.read(value) ?? { value }
  }
}

class Section {
  readonly #startsIn1904: boolean
  /** Without what is printed as it stands. */
  readonly #pattern: string = ''
  /** In order: each place for a digit, and the text between them. */
  readonly #pieces: (string | typeof digit)[] = []
  readonly #write: (value: number) => Formatted
  /** What it shows in place of any number. */
  readonly word: string | undefined
  readonly hasDigits: boolean
  readonly condition: ((value: number) => boolean) | undefined

  constructor(tokens: RegExpExecArray[], startsIn1904: boolean) {
    this.#startsIn1904 = startsIn1904
    for (const [whole, quoted, escaped, sign, locale = ''] of tokens) {
      const local = `${sign}${parseInt(locale.slice(-4), 16).toString(16)}`.replace('.', '')
      const literal = quoted ?? escaped ?? localCurrencies.get(local) ?? sign
      if (literal !== undefined) this.#pieces.push(literal)
      else if (/^([0#?]|general|standard)$/i.test(whole)) this.#pieces.push(digit)
      else if (/^[^\w.,%@[_*/]$/u.test(whole)) this.#pieces.push(whole)
      if (literal === undefined && (whole.length === 1 || /^\[[hms]+\]$/i.test(whole))) {
        this.#pattern += whole.toLowerCase()
      }
    }
    this.hasDigits = this.#pieces.includes(digit)
    this.condition = tokens.map(([whole]) => conditionIn(whole)).find(Boolean)
    this.#write = this.#writer()
    this.word = this.#wordOf()
  }

  read(value: number): Formatted {
    if (!/[ymdhs]/.test(this.#pattern) || value < 0 || value > lastDate)
      return this.#write(withoutNoise(value))
    const isTime = !/[yd]/.test(this.#pattern) && /[hs[]/.test(this.#pattern)
    const places = /s\]?\.(0{1,3})/.exec(this.#pattern)?.[1]?.length ?? 0
    const isSpan = isTime && (value < 1 || this.#pattern.includes('['))
    return { value: isSpan ? timeOf(value, places) : dateOf(value, places, this.#startsIn1904) }
  }

  #wordOf(): string | undefined {
    if (this.hasDigits || /[ymdhs@]/.test(this.#pattern)) return undefined
    // Accountants write zero as a dash, with its currency.
    const text = this.#pieces.join('').trim()
    return /\p{L}/u.test(text) && !/(^|\s)-|-$/.test(text) ? text : undefined
  }

  #writer(): (value: number) => Formatted {
    const [pattern, pieces] = [this.#pattern, this.#pieces]
    if (pattern.includes('%')) return percentage
    const [first, last] = [pieces.indexOf(digit), pieces.lastIndexOf(digit)]
    if (first < 0 || /[ymdhs]/.test(pattern)) return (value) => ({ value })
    const [before, after] = [pieces.slice(0, first).join(''), pieces.slice(last + 1).join('')]

    // Postcodes, telephone and article numbers keep their zeros and dashes in the format.
    const isDivided = pieces
      .slice(first, last)
      .some((piece) => piece !== digit && /[-)]/.test(piece))
    if (
      !/[.,]/.test(pattern) &&
      (isDivided || (/^0{2,}$/.test(pattern) && !/\p{Sc}/u.test(before + after)))
    ) {
      return (value) => ({
        value: Number.isSafeInteger(value) && value >= 0 ? masked(value, pieces, pattern) : value,
      })
    }

    // A format that ends in a comma shows thousands, and its "k" would be wrong for the whole value.
    const isScaled = /[0#?],+(?![0#?,])/.test(pattern)
    const suffix = isScaled ? (/\p{Sc}/u.exec(after)?.[0] ?? '') : after
    const [prefix = '', unitAfter = ''] = [before, suffix].map((text) =>
      text.replace(/[()+-]/g, '').trim(),
    )
    const unit = prefix + unitAfter
    if (!unit) return (value) => ({ value })
    const places = isScaled ? 0 : (/\.(0*)/.exec(pattern)?.[1]?.length ?? 0)
    return amountWriter({ prefix, suffix: unitAfter, places, isGrouped: pattern.includes(',') })
  }
}

const digit = Symbol('digit')

/** The test that a token such as `[>=50]` stands for. */
function conditionIn(text: string): ((value: number) => boolean) | undefined {
  const [, signs, bound] = /^\[([<>=]+)([^\]]+)\]$/.exec(text) ?? []
  if (!signs) return undefined
  return (value) => signs.includes(value < Number(bound) ? '<' : value > Number(bound) ? '>' : '=')
}

export function percentage(share: number): Formatted {
  const value = withoutNoise(share * 100)
  return { value, shown: `${value}%`, unit: '%' }
}

interface AmountStyle {
  prefix: string
  suffix: string
  places: number
  isGrouped: boolean
}

/** Cents are shown even where the format hides them, since a reader would take $20 as exact. */
function amountWriter({
  prefix,
  suffix,
  places,
  isGrouped,
}: AmountStyle): (value: number) => Formatted {
  const minimumFractionDigits = Math.min(places, 15)
  const formatTo = (most: number): Intl.NumberFormat =>
    new Intl.NumberFormat('en-US', {
      useGrouping: isGrouped,
      minimumFractionDigits,
      maximumFractionDigits: Math.max(minimumFractionDigits, most),
    })
  const [usual, small] = [formatTo(2), formatTo(6)]
  const lead = /\p{L}$/u.test(prefix) ? `${prefix} ` : prefix
  return (value) => {
    const digits = (Math.abs(value) < 1 ? small : usual).format(Math.abs(value))
    const shown = `${value < 0 ? '-' : ''}${lead}${digits} ${suffix}`.trimEnd()
    return { value, shown, unit: prefix + suffix }
  }
}

/** Fills the places from the right. The first takes whatever is left over. */
function masked(value: number, pieces: (string | typeof digit)[], pattern: string): string {
  const digits = [...String(value).padStart(pattern.split('0').length - 1, '0')]
  const first = pieces.indexOf(digit)
  return [...pieces.entries()].reduceRight((text, [at, piece]) => {
    if (piece !== digit) return piece + text
    return (at === first ? digits.join('') : (digits.pop() ?? '')) + text
  }, '')
}

/** Spreadsheets show 15 digits. The rest is the noise of binary fractions. */
export function withoutNoise(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15))
}
