import type { Run } from '../../../blocks.ts'
import { inReadingOrder, rightToLeft } from './right-to-left.ts'
import { between, covers, type Rule } from './rules.ts'

/** Text on one baseline of a frame: a word, a phrase or a line. */
export interface Fragment {
  runs: Run[]
  text: string
  left: number
  right: number
  y: number
  size: number
  bold: boolean
  /** When it was drawn. Most programs draw in reading order, so this is evidence, but no proof. */
  order: number
  /** What is known to be on its left, beyond what the width of the gap says. */
  after?: 'letter' | 'space' | 'jump'
}

export const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー、。，「」]/u

/** Groups fragments by baseline, top to bottom and left to right. */
export function rowsOf<T extends Pick<Fragment, 'left' | 'y' | 'size'>>(fragments: T[]): T[][] {
  const rows: T[][] = []
  let largest: T | undefined
  for (const fragment of fragments.toSorted((a, b) => a.y - b.y)) {
    const [smaller, larger] = [
      Math.min(fragment.size, largest?.size ?? 0),
      Math.max(fragment.size, largest?.size ?? 0),
    ]
    // Wide enough for superscripts, but a drop cap must not gather the lines beside it.
    const tolerance = Math.min(larger * (smaller < larger * 0.9 ? 0.5 : 0.42), smaller * 0.8)
    if (!largest || fragment.y - largest.y > tolerance) {
      rows.push([])
      largest = fragment
    } else if (fragment.size > largest.size) {
      largest = fragment
    }
    rows.at(-1)?.push(fragment)
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left))
}

/** Joins the words of each row into phrases, which end at a border or a gap wider than any space. */
export function phrasesOf(words: Fragment[], borders: Rule[]): Fragment[] {
  const isApart = (previous: Fragment, word: Fragment): boolean => {
    const isDrawnNext =
      Math.abs(word.order - previous.order) <= 1 || rightToLeft.test(word.text + previous.text)
    const widestSpace =
      Math.min(word.size, previous.size) * (!isDrawnNext ? 0.15 : word.after === 'jump' ? 0.2 : 0.9)
    if (word.left - previous.right > widestSpace) return true
    return between(borders, previous.right - 1, word.left + 1).some((border) =>
      covers(border, word.y - word.size / 3),
    )
  }
  return rowsOf(words).flatMap((row) => {
    const phrases: Fragment[][] = []
    for (const [index, word] of row.entries()) {
      const previous = row[index - 1]
      if (previous && isOverprint(previous, word)) continue
      if (!previous || isApart(previous, word)) phrases.push([])
      phrases.at(-1)?.push(word)
    }
    return phrases.map(joinFragments).filter(({ text }) => text)
  })
}

/** Some programs make text bold by drawing it twice. */
function isOverprint(a: Fragment, b: Fragment): boolean {
  return a.text === b.text && b.left - a.left < Math.min(a.size * 0.15, (a.right - a.left) / 2)
}

/** Joins the fragments of one row, given left to right, in the order that they are read. */
export function joinFragments(row: Fragment[]): Fragment {
  if (row.length === 1 && row[0]?.runs.length === 1 && row[0].text === row[0].text.trim())
    return row[0]
  const longest = row.reduce((a, b) => (b.text.length > a.text.length ? b : a))
  const pieces: Run[][] = []
  let right = -Infinity
  for (const [index, fragment] of row.entries()) {
    const previous = row[index - 1]
    if (previous && isSpaced(previous, fragment, fragment.left - right))
      pieces.push([{ text: ' ' }])
    const position = positionAmong(row, index)
    pieces.push(position ? fragment.runs.map((run) => ({ ...run, position })) : fragment.runs)
    right = Math.max(right, fragment.right)
  }
  const runs = compact(inReadingOrder(pieces))
  return {
    ...longest,
    runs,
    text: textOf(runs),
    left: row[0]?.left ?? 0,
    right,
    after: row[0]?.after,
  }
}

function isSpaced(previous: Fragment, fragment: Fragment, gap: number): boolean {
  if (fragment.after) return fragment.after !== 'letter'
  const isUnspaced =
    unspaced.test(previous.text.slice(-1)) && unspaced.test(fragment.text.charAt(0))
  const isScript = positionOf(previous, fragment) ?? positionOf(fragment, previous)
  const isUnrelated =
    !isScript &&
    Math.abs(fragment.order - previous.order) > 1 &&
    Math.abs(fragment.size - previous.size) > 0.5
  return isUnrelated || gap > fragment.size * (isUnspaced ? 0.5 : 0.13)
}

/** Finds the marks that stand before their word, as in ¹⁴C, or that were drawn at another time. */
function positionAmong(row: Fragment[], index: number): Run['position'] {
  const mark = row[index]
  const base = [row[index - 1], row[index + 1]].find(
    (other) =>
      mark &&
      other &&
      mark.size < other.size * 0.88 &&
      Math.max(mark.left - other.right, other.left - mark.right) < other.size * 0.4,
  )
  return mark && base && positionOf(base, mark)
}

/** Whether `mark` is raised or lowered from `base`, if it stands next to it. */
export function positionOf(base: Fragment, mark: Fragment): Run['position'] {
  const rise = (base.y - mark.y) / base.size
  const scale = mark.size / base.size
  if (Math.abs(rise) < 0.06) return undefined
  const isDropCap = scale < 0.55 && /^\p{Lu}$/u.test(base.text)
  // The logos of TeX and LaTeX shift capitals for looks.
  const isLogo =
    /^\p{Lu}$/u.test(mark.text) && (scale > 0.9 || (/L$/.test(base.text) && mark.text === 'A'))
  if (isLogo || scale > 1.02 || scale < 0.3 || isDropCap) return undefined
  if (mark.text.length > (scale < 0.9 ? 16 : 4) || /^\p{Zs}*$/u.test(mark.text)) return undefined
  if (
    rise > (scale < 0.9 ? 0.17 : 0.24) &&
    rise < 0.68 &&
    (scale < 0.9 || !/\p{L}{3}/u.test(mark.text))
  )
    return 'superscript'
  const isLowered = scale < 0.9 ? rise < 0 : rise < -0.17 && /^\d+$/.test(mark.text)
  return isLowered && rise > -0.5 ? 'subscript' : undefined
}

export function textOf(runs: Run[]): string {
  return runs.reduce((text, run) => text + run.text, '')
}

/** Joins runs that are marked alike, also across white space, of which it leaves none to spare. */
export function compact(runs: Run[]): Run[] {
  const joined: Run[] = []
  let space = ''
  for (const run of runs) {
    const text = run.text.trim()
    if (run.text.trimStart() !== run.text) space = run.text.startsWith('\n') ? '\n' : space || ' '
    if (!text) continue
    const last = joined.at(-1)
    const link = last?.link === run.link ? run.link : undefined
    if (
      last &&
      last.position === run.position &&
      last.link === run.link &&
      !last.struck === !run.struck
    )
      last.text += space + text
    else joined.push(...(last && space ? [{ text: space, link }] : []), { ...run, text })
    space = run.text.endsWith(text) ? '' : ' '
  }
  return joined
}
