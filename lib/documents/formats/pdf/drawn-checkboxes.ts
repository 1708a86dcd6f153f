import { type Box, centreOf, contains } from './layout/geometry.ts'
import { type Glyph, middleOf, type PageContent, placeOn } from './layout/page-content.ts'
import type { Shape } from './page-objects.ts'

const tick = /^[xX✓✔✕✖✗✘×√●•■]$/
/** A page with more is a drawing. */
const mostShapes = 2000

/** Writes ☐ or ☒ for each small box or circle that is drawn beside a label, as on a printed form. */
export function withDrawnCheckboxes(content: PageContent, shapes: Shape[]): PageContent {
  if (shapes.length > mostShapes) return content
  const entries = [...content.entries]
  const ticks = new Set<Glyph>()

  const squares = shapes.filter(isSquare).sort((a, b) => sideOf(b.box) - sideOf(a.box))
  for (const { box, isSolid } of squares) {
    if (entries.some((entry) => contains(entry.box, centreOf(box)))) continue
    const written = content.glyphs.filter(
      (glyph) => glyph.text !== ' ' && contains(box, middleOf(glyph)),
    )
    if (written.some(({ text }) => !tick.test(text)) || !hasLabel(box, content.glyphs)) continue
    const isTicked = written.length > 0 || shapes.some((shape) => isTickIn(box, shape))
    // A solid one with nothing on it is a bullet, or the key of a chart.
    if (isSolid && !isTicked) continue
    for (const glyph of written) ticks.add(glyph)
    entries.push({ box, text: isTicked ? '☒' : '☐' })
  }
  return { ...content, entries, glyphs: content.glyphs.filter((glyph) => !ticks.has(glyph)) }
}

function sideOf({ left, right }: Box): number {
  return right - left
}

function isSquare({ box, isClosed }: Shape): boolean {
  const side = sideOf(box)
  return isClosed && side >= 6 && side <= 20 && Math.abs(box.bottom - box.top - side) < side * 0.12
}

function hasLabel(box: Box, glyphs: Glyph[]): boolean {
  const centre = centreOf(box)
  return glyphs.some((glyph) => {
    const { along, above } = placeOn(glyph, centre)
    const gap = Math.max(-along, along - glyph.width) - sideOf(box) / 2
    return (
      Math.abs(above - glyph.size * 0.3) < glyph.size * 0.6 &&
      gap > -1 &&
      gap < glyph.size * 2 &&
      glyph.text !== ' '
    )
  })
}

/** A second outline of nearly the same size is part of the frame, and so is a straight side. */
function isTickIn(frame: Box, { box, isClosed }: Shape): boolean {
  const side = sideOf(frame)
  const [width, height] = [sideOf(box), box.bottom - box.top]
  const isFrame = isClosed && Math.min(width, height) > side * 0.72
  return contains(frame, centreOf(box)) && Math.min(width, height) > side * 0.2 && !isFrame
}
