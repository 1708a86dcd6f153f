import { asTyped } from './as-typed.ts'
import { type Fragment, unspaced } from './fragments.ts'
import { median } from './geometry.ts'
import type { Entry, Glyph } from './page-content.ts'
import { rightToLeft } from './right-to-left.ts'

/** Joins glyphs that were drawn one after the other, and touch. */
export function wordsOf(glyphs: Glyph[]): Fragment[] {
  const drawsSpaces = hasSpacesDrawn(glyphs)
  // Right-to-left lines are put in order glyph by glyph, so there each stays a fragment.
  const staysApart = glyphs.some(({ text }) => text >= '\u0590' && rightToLeft.test(text))
  const words: Fragment[] = []

  let index = -1
  for (const glyph of glyphs) {
    index += 1
    const { x, y, width, size, bold, link, struck } = glyph
    if (glyph.text === '' || (glyph.text === ' ' && !(staysApart && width > 0))) continue
    const text = asTyped(glyph.text)
    const word = words[words.length - 1]
    const run = word?.runs[0]
    const isLevel =
      word && Math.abs(word.y - y) < size * 0.05 && Math.abs(word.size - size) < size * 0.03
    const gap = word ? (x - word.right) / size : Infinity
    const follows = isLevel && gap > -0.5 && gap < 3 && !staysApart
    const after = follows ? whatIsBefore(glyphs, index, gap, drawsSpaces) : undefined
    // What is typed on a line of underscores goes between them and the next label.
    const isAlike =
      run &&
      run.link === link &&
      !run.struck === !struck &&
      (text === '_') === (glyphs[index - 1]?.text === '_')
    if (word && after === 'letter' && isAlike) {
      word.text = run.text += text
      word.right = Math.max(word.right, x + width)
    } else {
      words.push({
        runs: [{ text, link, struck }],
        text,
        left: x,
        right: x + width,
        y,
        size,
        bold,
        order: words.length,
        after,
      })
    }
  }
  return words
}

/** TeX only leaves gaps. Where spaces are drawn, a gap without one is the edge of a cell. */
function hasSpacesDrawn(glyphs: Glyph[]): boolean {
  const spaces = glyphs.filter(({ text }) => text === ' ').length
  const gaps = glyphs.filter((glyph, at) => {
    const gap = gapBetween(glyph, glyphs[at + 1])
    return gap > 0.2 && gap < 0.45 && glyph.text !== ' ' && glyphs[at + 1]?.text !== ' '
  })
  return spaces > gaps.length * 2
}

/** In sizes of the text. */
function gapBetween(left?: Glyph, right?: Glyph): number {
  return left && right ? (right.x - left.x - left.width) / left.size : Infinity
}

function whatIsBefore(
  glyphs: Glyph[],
  index: number,
  gap: number,
  drawsSpaces: boolean,
): Fragment['after'] {
  const second = glyphs[index - 1]
  if (second?.text === ' ')
    return gap > 0.04 || second.width > second.size * 0.1 ? 'space' : 'letter'
  if (gap < 0.13) return 'letter'
  const [first, third, fourth] = [glyphs[index - 2], glyphs[index], glyphs[index + 1]]
  if (unspaced.test(second?.text.slice(-1) ?? '') && unspaced.test(third?.text ?? ''))
    return gap < 0.5 ? 'letter' : undefined
  // L e t t e r s  that are spaced out stand at even distances, with no space drawn between them.
  const isEven = (left?: Glyph, right?: Glyph): boolean =>
    /^\p{L}{2}$/u.test(`${left?.text}${right?.text}`) &&
    Math.abs(gapBetween(left, right) - gap) < 0.07
  const isSpacedOut =
    gap < 0.6 && isEven(second, third) && (isEven(first, second) || isEven(third, fourth))
  if (
    isSpacedOut &&
    glyphs.slice(Math.max(0, index - 30), index + 30).some(({ text }) => text === ' ')
  )
    return 'letter'
  return drawsSpaces && gap > 0.2 ? 'jump' : undefined
}

/** Puts each entry on the line of the label beside it, as if it had been drawn after that. */
export function withEntries(words: Fragment[], entries: Entry[]): Fragment[] {
  if (entries.length === 0) return words
  const usualSize = median(words.map(({ size }) => size)) || 10
  const placed = entries.map(({ text: given, box: { left, top, right, bottom } }): Fragment => {
    const text = asTyped(given.replace(/[\s\p{Cc}]+/gu, ' ').trim())
    const lowest = Math.min(bottom + usualSize / 3, top + usualSize * 2.2)
    const distance = (word: Fragment): number =>
      Math.max(0, word.left - right, left - word.right) +
      Math.abs(word.y - Math.min(bottom, lowest))
    const [label] = words
      .filter((word) => word.y > top + usualSize / 3 && word.y <= lowest)
      .sort((a, b) => distance(a) - distance(b))
    const size = label?.size ?? usualSize
    const y = label?.y ?? Math.min(bottom, top + size)
    const end = Math.min(right, left + Math.max(2, text.length) * size * 0.5)
    return {
      runs: [{ text }],
      text,
      left,
      right: end,
      y,
      size,
      bold: false,
      order: label?.order ?? words.length,
      after: 'space',
    }
  })
  return [...words, ...placed]
}
