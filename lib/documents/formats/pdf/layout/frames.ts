import { unspaced } from './fragments.ts'
import { median, rotation, transform, transformBox } from './geometry.ts'
import type { Entry, Glyph, PageContent } from './page-content.ts'
import { type Rules, rulesOf } from './rules.ts'

/** The text of one direction, on a page turned so that x runs along its lines and y down them. */
export interface Frame {
  angle: number
  glyphs: Glyph[]
  rules: Rules
  entries: Entry[]
  /** Where the page starts and ends. */
  top: number
  bottom: number
}

/** A frame for each direction of writing. The first has the most text, and the entries. */
export function framesOf(content: PageContent): Frame[] {
  const groups = new Map<number, Glyph[]>()
  for (const glyph of withColumnsTurned(content.glyphs)) {
    // A scan's text layer is slightly skewed, line by line.
    const direction = ((Math.round(glyph.angle / 30) * 30 + 720) | 0) % 360
    if (!groups.get(direction)?.push(glyph)) groups.set(direction, [glyph])
  }
  if (groups.size === 0) groups.set(0, [])
  const lengthOf = (glyphs: Glyph[]): number =>
    glyphs.reduce((sum, { text }) => sum + text.length, 0)

  return [...groups]
    .sort(([, a], [, b]) => lengthOf(b) - lengthOf(a))
    .map(([direction, glyphs], index) => {
      const skewOf = (glyph: Glyph): number => ((glyph.angle - direction + 900) % 360) - 180
      const angle = direction + (glyphs.some(skewOf) ? median(glyphs.map(skewOf)) : 0)
      const upright = rotation(-angle)
      const { top, bottom } = transformBox(upright, {
        left: 0,
        top: 0,
        right: content.width,
        bottom: content.height,
      })
      return {
        angle,
        glyphs:
          angle === 0
            ? glyphs
            : glyphs.map((glyph) => ({ ...glyph, ...transform(upright, glyph.x, glyph.y) })),
        rules: rulesOf(content.strokes, upright),
        entries:
          index > 0
            ? []
            : content.entries.map(({ text, box }) => ({ text, box: transformBox(upright, box) })),
        top,
        bottom,
      }
    })
}

/** Vertical text is set as upright glyphs, each below the one before. Its lines run down. */
function withColumnsTurned(glyphs: Glyph[]): Glyph[] {
  const isAbove = (upper?: Glyph, lower?: Glyph): boolean => {
    if (!upper || !lower) return false
    const step = lower.y - upper.y
    return step > 0 && step < upper.size * 1.3 && Math.abs(lower.x - upper.x) < upper.size * 0.3
  }
  const stacked = glyphs.filter(
    (glyph, at) => isAbove(glyph, glyphs[at + 1]) && unspaced.test(glyph.text),
  )
  if (stacked.length === 0 || stacked.length < glyphs.length / 3) return glyphs

  const standsBeside = (left?: Glyph, right?: Glyph): boolean =>
    Boolean(
      left &&
      right &&
      Math.abs(left.y - right.y) < 0.1 &&
      right.x > left.x &&
      right.x - left.x < left.size * 1.3,
    )
  return glyphs.map((glyph, at) => {
    if (standsBeside(glyphs[at - 1], glyph) || standsBeside(glyph, glyphs[at + 1])) return glyph
    const { x, y, size } = glyph
    const isUpright = Math.abs(glyph.angle) < 5
    return isUpright
      ? { ...glyph, angle: 90, x: x + size * 0.15, y: y - size * 0.88, width: size }
      : glyph
  })
}
