import { type Fragment, rowsOf, unspaced } from './fragments.ts'
import { isRightToLeft } from './right-to-left.ts'

/** Rows `first` to `last`, none of which has text at `x`. */
interface Gutter {
  x: number
  first: number
  last: number
}

/** Bounds the work on maps and charts, where text is scattered everywhere. */
const mostGutters = 40
const deepestNesting = 12

/**
 * Cuts phrases into regions in reading order, each to be read row by row. Columns of prose become
 * regions of their own. The columns of a table do not, so that its rows stay whole.
 */
export function regionsOf(phrases: Fragment[], depth = 0): Fragment[][] {
  if (phrases.length === 0) return []
  const rows = rowsOf(phrases)
  const refused: Gutter[] = []
  for (const gutter of depth < deepestNesting ? guttersOf(rows) : []) {
    const { x, first, last } = gutter
    const band = rows.slice(first, last + 1)
    const inside = band.flat()
    // One row of a table whose cells wrap looks like columns of prose, when seen alone.
    const isPartOf = (taller: Gutter): boolean =>
      taller.first <= first &&
      taller.last >= last &&
      last - first < 8 &&
      inside.every(({ left }) => left < x === left < taller.x)
    if (refused.some(isPartOf)) continue
    if (!separatesProse(band, x)) {
      refused.push(gutter)
      continue
    }
    const columns = [inside.filter(({ left }) => left < x), inside.filter(({ left }) => left >= x)]
    if (isRightToLeft(inside.map(({ text }) => text))) columns.reverse()
    const parts = [rows.slice(0, first).flat(), ...columns, rows.slice(last + 1).flat()]
    return parts.flatMap((part) => regionsOf(part, depth + 1))
  }
  return [phrases]
}

/** Empty vertical strips beside the edges that many phrases share, tallest first. */
function guttersOf(rows: Fragment[][]): Gutter[] {
  const phrases = rows.flat()
  const edges = new Map<number, number>()
  for (const { left, right } of phrases) {
    for (const x of [Math.floor(left - 2), Math.ceil(right + 2)])
      edges.set(x, (edges.get(x) ?? 0) + 1)
  }
  return [...edges]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, mostGutters)
    .flatMap(([x]) => guttersAt(rows, x))
    .sort((a, b) => b.last - b.first - (a.last - a.first))
}

function guttersAt(rows: Fragment[][], x: number): Gutter[] {
  const gutters: Gutter[] = []
  let first = 0
  for (let index = 0; index <= rows.length; index += 1) {
    const row = rows[index]
    if (row && !row.some(({ left, right }) => left < x && right > x)) continue
    if (index - first > 1) gutters.push(withoutStrayRows(rows, { x, first, last: index - 1 }))
    first = index + 1
  }
  return gutters
}

/** A page header or footer that happens to leave the gutter free belongs to neither column. */
function withoutStrayRows(rows: Fragment[][], { x, first, last }: Gutter): Gutter {
  const gapBelow = (index: number): number => {
    const [upper, lower] = [rows[index]?.[0], rows[index + 1]?.[0]]
    return upper && lower ? (lower.y - upper.y) / Math.min(upper.size, lower.size) : 0
  }
  const isStray = (gap: number, usualGap: number): boolean =>
    last - first > 2 && gap > Math.max(2.5, usualGap * 1.5)
  // So does the short last line of a paragraph that spans the page.
  const endsParagraph =
    first > 0 && gapBelow(first - 1) < 1.6 && gapBelow(first) > gapBelow(first - 1) * 1.25
  return {
    x,
    first: endsParagraph || isStray(gapBelow(first), gapBelow(first + 1)) ? first + 1 : first,
    last: isStray(gapBelow(last - 1), gapBelow(last - 2)) ? last - 1 : last,
  }
}

function separatesProse(band: Fragment[][], x: number): boolean {
  const before = band.flatMap((row) => row.findLast(({ left }) => left < x) ?? [])
  const after = band.flatMap((row) => row.find(({ left }) => left >= x) ?? [])
  const sides = [before, after]
  const shorter = Math.min(before.length, after.length)
  if (shorter < 2) return false

  const drawn = [...before, ...after].sort((a, b) => a.order - b.order).map(({ left }) => left < x)
  const crossings = drawn.filter((side, index) => index > 0 && side !== drawn[index - 1]).length
  // Drawn one side after the other: columns, unless both are as narrow as a table's.
  if (crossings <= Math.max(1, shorter / 4)) {
    return sides.some((side) => isProse(side, 8)) && !sides.some(isFigures)
  }
  // Drawn a few lines at a time: a table whose cells wrap.
  if (crossings < shorter * 1.5) return false
  // Drawn line by line across the page: a table, unless both sides read as running text.
  return sides.every(
    (side) =>
      isProse(side, 8) && (runsOn(side) || (shorter > 3 && isProse(side, 16) && isTight(side))),
  )
}

/** Whether most lines hold several words and are at least `width` times their font size. */
function isProse(lines: Fragment[], width: number): boolean {
  return most(
    lines,
    ({ text, left, right, size }) =>
      right - left >= width * size && (unspaced.test(text) || /\p{L}\S* \S+ \S/u.test(text)),
  )
}

function isFigures(lines: Fragment[]): boolean {
  return most(lines, ({ text }) => !/\p{L}{2}/u.test(text))
}

/** The lines of a paragraph start in the middle of sentences. A table's cells start with capitals. */
function runsOn(lines: Fragment[]): boolean {
  return most(lines.slice(1), ({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text))
}

/** A table pads its rows, so they stand further apart than the lines of a paragraph. */
function isTight(lines: Fragment[]): boolean {
  return most(lines.slice(1), ({ y, size }, index) => y - (lines[index]?.y ?? y) <= size * 1.5)
}

function most(lines: Fragment[], test: (line: Fragment, index: number) => boolean): boolean {
  return lines.filter(test).length * 2 >= lines.length
}
