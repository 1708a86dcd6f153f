/** One level of a numbered list. */
export interface ListLevel {
  /** As Word names it, such as `decimal`, `lowerRoman` or `bullet`. */
  format: string
  /** The marker, in which `%1` stands for the count of the first level: `Article %1.%2`. */
  pattern: string
  start: number
  /** Writes the counts of the levels above in digits, whatever their own format. */
  isLegal?: boolean
  /** How many of the top levels restart it. Default: all above it. */
  restartedBy?: number
  /** The paragraph style whose paragraphs have this level. */
  style?: string
}

const romanLetters = 'm cm d cd c xc l xl x ix v iv i'.split(' ')
const romanValues = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]
const latin = 'abcdefghijklmnopqrstuvwxyz'
const alphabets = new Map(
  Object.entries({
    lowerLetter: latin,
    upperLetter: latin.toUpperCase(),
    russianLower: 'абвгдежзиклмнопрстуфхцчшщыэюя',
    russianUpper: 'АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ',
    decimalEnclosedCircle: '①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳',
    ideographTraditional: '甲乙丙丁戊己庚辛壬癸',
    aiueoFullWidth: 'アイウエオカキクケコサシスセソタチツテトナニヌネノ',
    ganada: '가나다라마바사아자차카타파하',
  }),
)
/** How HTML and OpenDocument name formats. */
const formatsBySample = new Map(
  Object.entries({
    a: 'lowerLetter',
    A: 'upperLetter',
    i: 'lowerRoman',
    I: 'upperRoman',
    '': 'none',
  }),
)

export function formatLike(sample = '1'): string {
  return formatsBySample.get(sample) ?? (sample.startsWith('01') ? 'decimalZero' : 'decimal')
}

/** A format that is not known is written in digits, which still tells the items apart. */
export function formatCount(count: number, format: string): string {
  if (format === 'none' || format === 'bullet') return ''
  if (!Number.isInteger(count) || count < 1 || count > 3999) return String(count)
  const alphabet = alphabets.get(format)
  if (alphabet) {
    return alphabet.charAt((count - 1) % alphabet.length).repeat(Math.ceil(count / alphabet.length))
  }
  if (format === 'lowerRoman') return roman(count)
  if (format === 'upperRoman') return roman(count).toUpperCase()
  if (format === 'decimalZero') return String(count).padStart(2, '0')
  if (/^(chinese|japanese|taiwanese)Counting/.test(format) && count < 100) return han(count)
  return String(count)
}

function roman(count: number): string {
  const index = romanValues.findIndex((value) => value <= count)
  return index < 0 ? '' : romanLetters[index] + roman(count - (romanValues[index] ?? 1))
}

function han(count: number): string {
  const digit = (value: number): string => '一二三四五六七八九'.charAt(value - 1)
  const tens = Math.floor(count / 10)
  return (tens > 1 ? digit(tens) : '') + (tens > 0 ? '十' : '') + digit(count % 10)
}

/** Counts the items of one list, which a file does not store. */
export class ListCounter {
  readonly #counts: (number | undefined)[] = []

  /** Makes `count` the number of the next item at this depth. */
  restart(depth: number, count: number): void {
    this.#counts[depth] = count - 1
  }

  /** The marker of the next item. */
  next(levels: (ListLevel | undefined)[], depth: number): string {
    const level = levels[depth]
    if (!level) return '•'
    const counts = this.#counts
    // A list that opens with 1.1 has used up the 1.
    for (let above = 0; above < depth; above += 1) counts[above] ??= levels[above]?.start
    counts[depth] = (counts[depth] ?? level.start - 1) + 1
    for (let below = depth + 1; below < counts.length; below += 1) {
      if (depth < (levels[below]?.restartedBy ?? below)) counts[below] = undefined
    }
    // Word draws its hollow bullet with the letter o.
    if (level.format === 'bullet')
      return /^[\p{L}\p{N}]?$/u.test(level.pattern) ? '•' : level.pattern
    return level.pattern.replace(/%(\d)/g, (_, digit: string) => {
      const { format = 'decimal', start = 1 } = levels[Number(digit) - 1] ?? {}
      const isDigits = level.isLegal && format !== 'decimalZero'
      return formatCount(counts[Number(digit) - 1] ?? start, isDigits ? 'decimal' : format)
    })
  }
}

/** One of Word's lists. Those that share a counter count on from each other. */
export class NumberedList {
  readonly levels: ListLevel[]
  /** The numbers that levels start again at when this list first uses them. */
  readonly restarts = new Map<number, number>()
  readonly #counter: ListCounter

  constructor(levels: ListLevel[], counter: ListCounter) {
    this.levels = levels
    this.#counter = counter
  }

  next(depth: number): string {
    const start = this.restarts.get(depth)
    if (start !== undefined) this.#counter.restart(depth, start)
    this.restarts.delete(depth)
    return this.#counter.next(this.levels, depth)
  }
}

/** Numbers the paragraphs of one shape. Any other paragraph at the same depth ends a sequence. */
export class SlideNumbering {
  readonly #open: ({ key: string; count: number } | undefined)[] = []

  /** `scheme` is as PowerPoint names it, such as `alphaLcParenR` for a). */
  next(depth: number, scheme: string | undefined, start: number): string | undefined {
    const key = `${scheme} ${start}`
    const last = this.#open[depth]
    this.#open.length = depth
    if (!scheme) return undefined
    const count = last?.key === key ? last.count + 1 : start
    this.#open[depth] = { key, count }
    const sample = /^alpha/.test(scheme) ? 'a' : /^roman/.test(scheme) ? 'i' : '1'
    const number = formatCount(
      count,
      formatLike(scheme.includes('Uc') ? sample.toUpperCase() : sample),
    )
    if (scheme.endsWith('ParenBoth')) return `(${number})`
    return number + (scheme.endsWith('ParenR') ? ')' : scheme.endsWith('Plain') ? '' : '.')
  }
}
