import type { Point } from './layout/geometry.ts'
import { type Glyph, placeOn } from './layout/page-content.ts'

/** TeX draws an accent as a character of its own, over the letter. */
const spacing = '`´^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛'
const combining =
  '\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328'
/** In these scripts marks are drawn in the order that they are typed, wherever they land. */
const followsItsLetter = /[\u0900-\u1cff]/
/** A mark is drawn near its letter, but in right-to-left text not always next to it. */
const reach = 40

export function isAccent(text: string): boolean {
  if (text < '\xa8') return text === '^' || text === '`' || text === '~'
  return text.length === 1 && (spacing.includes(text) || /\p{Mn}/u.test(text))
}

/** Moves each accent into the glyph that it stands on. `inkCentres` says where accents are. */
export function withAccentsAttached(glyphs: Glyph[], inkCentres: Map<Glyph, Point>): Glyph[] {
  if (inkCentres.size === 0) return glyphs
  return glyphs.filter((accent, index) => {
    const centre = inkCentres.get(accent)
    if (!centre) return true
    const mark = combining[spacing.indexOf(accent.text)]
    const letterAt = (offset: number): Glyph | undefined => {
      const glyph = glyphs[index + offset]
      return glyph && !inkCentres.has(glyph) && glyph.text !== ' ' ? glyph : undefined
    }
    const offsets = Array.from(
      { length: mark ? 4 : reach },
      (_, at) => ((at >> 1) + 1) * (at % 2 ? 1 : -1),
    )
    const near = offsets.flatMap((offset) => letterAt(offset) ?? [])
    const under = near.find((letter) => standsUnder(letter, centre))
    const before = letterAt(-1) ?? letterAt(-2) ?? letterAt(-3)
    const letter = mark ? under : followsItsLetter.test(accent.text) ? before : (under ?? before)
    if (!letter || (mark && !/\p{L}/u.test(letter.text))) return true
    letter.text = letter.text.replace('ı', 'i').replace('ȷ', 'j') + (mark ?? accent.text)
    return false
  })
}

function standsUnder(letter: Glyph, centre: Point): boolean {
  const { along, above } = placeOn(letter, centre)
  return (
    along > 0 && along < letter.width && above > -0.45 * letter.size && above < 1.2 * letter.size
  )
}
