import { asTyped } from './as-typed.ts'
import { regionsOf } from './columns.ts'
import {
  type Fragment,
  fragmentsByDirection,
  isRightToLeft,
  joinFragments,
  phrasesOf,
  rowsOf,
  type TextItem,
  unspaced,
} from './fragments.ts'

/** The text of a page in reading order, with an empty line between paragraphs. */
export function pageText(items: TextItem[]): string {
  const text = fragmentsByDirection(items)
    .flatMap((fragments) => regionsOf(phrasesOf(fragments)))
    .map((region) => joinLines(rowsOf(withWholeCells(region)).map(joinFragments)))
    .join('\n\n')
    // A sentence that goes on in the next column starts no paragraph.
    .replace(/(?<=[\p{L},-])\n\n(?=\p{Ll}{2})/gu, '\n')
  return asTyped(text).trim()
}

/** Moves the later lines of a wrapped table cell up into its first, so that cells do not mix. */
function withWholeCells(phrases: Fragment[]): Fragment[] {
  const inTable = new Set(rowsOf(phrases).flatMap((row) => (row.length > 1 ? row : [])))
  const drawn = phrases.toSorted((a, b) => a.order - b.order)
  const cells: Fragment[] = []
  let isOpen = false

  for (const [index, phrase] of drawn.entries()) {
    const [previous, cell] = [drawn[index - 1], cells.at(-1)]
    if (isOpen && previous && cell && wrapsInto(previous, phrase)) {
      cells[cells.length - 1] = {
        ...cell,
        text: cell.text + lineBreak(previous, phrase) + phrase.text,
      }
    } else {
      cells.push(phrase)
      isOpen = inTable.has(phrase)
    }
  }
  return cells
}

function wrapsInto(upper: Fragment, lower: Fragment): boolean {
  const isBelow = lower.y > upper.y && lower.y - upper.y <= upper.size * 1.45
  const overlaps = lower.left < upper.right && lower.right > upper.left
  const continues =
    /^[\p{Ll}\p{Lo}]/u.test(lower.text) && (upper.text.includes(' ') || upper.text.length > 7)
  return isBelow && overlaps && continues && !isRightToLeft([upper])
}

function joinLines(lines: Fragment[]): string {
  const gaps = lines.slice(1).map((line, index) => line.y - (lines[index]?.y ?? 0))
  const usualGap = gaps.toSorted((a, b) => a - b)[Math.floor(gaps.length / 3)] ?? 0
  const longest = lines.reduce((width, { left, right }) => Math.max(width, right - left), 0)
  return lines
    .map((line, index) => {
      const previous = lines[index - 1]
      if (!previous) return line.text
      if (line.y - previous.y > Math.max(usualGap * 1.3, line.size * 1.5)) return `\n\n${line.text}`
      const isFull = previous.right - previous.left > longest * 0.9 && !previous.text.includes(' ')
      return (isFull ? lineBreak(previous, line) : '\n') + line.text
    })
    .join('')
}

/** Chinese and Japanese wrap in the middle of words. */
function lineBreak(upper: Fragment, lower: Fragment): string {
  return unspaced.test(upper.text.slice(-1)) && unspaced.test(lower.text.charAt(0)) ? '' : '\n'
}
