import { type Box, type Point, rotation, transform } from './geometry.ts'

/** What is drawn as one: a letter, a ligature, a space, or a word that OCR saw. */
export interface Glyph extends Point {
  text: string
  /** The direction of its line, in degrees clockwise. x and y are where it starts on that line. */
  angle: number
  width: number
  size: number
  bold: boolean
  link?: string
  struck?: boolean
}

/** A straight line, as in a table's border, through a word, or in a fraction. */
export interface Stroke {
  from: Point
  to: Point
}

/** Text that is known by its box alone: a form's value, a typed annotation or a checkbox. */
export interface Entry {
  text: string
  box: Box
}

/** A page as it is shown, in points from its top left corner. */
export interface PageContent {
  /** In the order that they are drawn. */
  glyphs: Glyph[]
  strokes: Stroke[]
  entries: Entry[]
  width: number
  height: number
}

export function middleOf({ x, y, angle, width, size }: Glyph): Point {
  const offset = transform(rotation(angle), width / 2, -size * 0.3)
  return { x: x + offset.x, y: y + offset.y }
}

/** Where a point is, measured from a glyph's start along its line, and up from that. */
export function placeOn(
  { x, y, angle }: Pick<Glyph, 'x' | 'y' | 'angle'>,
  point: Point,
): { along: number; above: number } {
  const place = transform(rotation(-angle), point.x - x, point.y - y)
  return { along: place.x, above: -place.y }
}
