/** A run of glyphs as pdf.js reports it. */
export interface TextItem {
  str: string
  dir: string
  transform: number[]
  width: number
  height: number
}

/** Text on one baseline, on a page turned so that x runs along lines and y down across them. */
export interface Fragment {
  text: string
  left: number
  right: number
  y: number
  size: number
  /** When it was drawn. Most programs draw in reading order, so this is evidence, but no proof. */
  order: number
}

export const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー、。，「」]/u
const rightToLeft = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u

/** A group for each direction of writing on the page, the one with the most text first. */
export function fragmentsByDirection(items: TextItem[]): Fragment[][] {
  const visible = items.filter(({ str }) => str.trim())
  const isStacked = isStackedByHand(visible)
  const groups = new Map<number, Fragment[]>()

  for (const [order, item] of visible.entries()) {
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = item.transform
    const size = Math.hypot(c, d) || 1
    const isVertical = item.dir === 'ttb' || (isStacked && [...item.str].length === 1)
    // A scan's text layer is slightly skewed, line by line.
    const degrees = Math.round((Math.atan2(b, a) * 180) / Math.PI / 15) * 15 - (isVertical ? 90 : 0)
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
    const left = x * cos + y * sin
    const length = Math.abs(item.dir === 'ttb' ? item.height : item.width)
    const group = groups.get((degrees + 360) % 360) ?? []
    group.push({ text: item.str, left, right: left + length, y: x * sin - y * cos, size, order })
    groups.set((degrees + 360) % 360, group)
  }
  const lengthOf = (group: Fragment[]): number =>
    group.reduce((sum, { text }) => sum + text.length, 0)
  return [...groups.values()].sort((first, second) => lengthOf(second) - lengthOf(first))
}

/** Browsers and Word set vertical text as upright glyphs, each placed below the one before. */
function isStackedByHand(items: TextItem[]): boolean {
  const stacked = items.filter(({ str, transform: [, , , size = 0, x = 0, y = 0] }, index) => {
    const [, , , , nextX = NaN, nextY = NaN] = items[index + 1]?.transform ?? []
    const isAboveNext = Math.abs(nextX - x) < size * 0.3 && y > nextY && y - nextY < size * 1.3
    return str.length === 1 && unspaced.test(str) && isAboveNext
  })
  return stacked.length > items.length / 2
}

/** Groups fragments by baseline, top to bottom and left to right. */
export function rowsOf(fragments: Fragment[]): Fragment[][] {
  const rows: Fragment[][] = []
  let largest: Fragment | undefined
  for (const fragment of fragments.toSorted((a, b) => a.y - b.y)) {
    const sizes = [fragment.size, largest?.size ?? 0]
    // Wide enough for superscripts, but a drop cap must not gather the lines beside it.
    const tolerance = Math.min(Math.max(...sizes) * 0.5, Math.min(...sizes) * 0.8)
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

/** Joins the fragments of each row into phrases, which end at a gap wider than any space. */
export function phrasesOf(fragments: Fragment[]): Fragment[] {
  return rowsOf(fragments).flatMap((row) => {
    const phrases: Fragment[][] = []
    for (const [index, fragment] of row.entries()) {
      const previous = row[index - 1]
      if (previous && isOverprint(previous, fragment)) continue
      const isDrawnNext = previous && Math.abs(fragment.order - previous.order) === 1
      const widestSpace = Math.min(fragment.size, previous?.size ?? 0) * (isDrawnNext ? 1 : 0.15)
      if (!previous || fragment.left - previous.right > widestSpace) phrases.push([])
      phrases.at(-1)?.push(fragment)
    }
    return phrases.map(joinFragments)
  })
}

/** Some programs make text bold by drawing it twice. */
function isOverprint(a: Fragment, b: Fragment): boolean {
  return a.text === b.text && b.left - a.left < Math.min(a.size * 0.15, (a.right - a.left) / 2)
}

/** Joins the fragments of one row, given left to right, in the order that they are read. */
export function joinFragments(row: Fragment[]): Fragment {
  const ordered = isRightToLeft(row) ? fromTheRight(row) : row
  const text = ordered.map((fragment, index) => {
    const previous = ordered[index - 1]
    if (!previous) return fragment.text
    const gap = Math.max(fragment.left - previous.right, previous.left - fragment.right)
    const isUnspaced =
      unspaced.test(previous.text.slice(-1)) && unspaced.test(fragment.text.charAt(0))
    const isUnrelated =
      Math.abs(fragment.order - previous.order) > 1 && fragment.size !== previous.size
    return isUnrelated || gap > fragment.size * (isUnspaced ? 0.5 : 0.12)
      ? ` ${fragment.text}`
      : fragment.text
  })
  const longest = row.reduce((a, b) => (b.text.length > a.text.length ? b : a))
  return {
    ...longest,
    text: text.join('').replace(/\s+/g, ' ').trim(),
    left: row[0]?.left ?? longest.left,
    right: row.reduce((right, fragment) => Math.max(right, fragment.right), -Infinity),
  }
}

export function isRightToLeft(fragments: Fragment[]): boolean {
  const text = fragments.map((fragment) => fragment.text).join('')
  if (!rightToLeft.test(text)) return false
  const letters = text.match(/\p{L}/gu) ?? []
  return letters.filter((letter) => rightToLeft.test(letter)).length * 3 >= letters.length
}

/** Latin words and numbers inside right-to-left text still read from the left. */
function fromTheRight(row: Fragment[]): Fragment[] {
  const isLatin = ({ text }: Fragment): boolean =>
    /[\p{L}\d]/u.test(text) && !rightToLeft.test(text)
  const runs: Fragment[][] = []
  for (const [index, fragment] of row.entries()) {
    const previous = row[index - 1]
    const isClose = previous && fragment.left - previous.right < fragment.size * 0.6
    if (!isClose || !isLatin(previous) || !isLatin(fragment)) runs.push([])
    runs.at(-1)?.push(fragment)
  }
  return runs.reverse().flat()
}
