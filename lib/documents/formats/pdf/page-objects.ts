import {
  type Box,
  boxAround,
  compose,
  type Matrix,
  type Point,
  transform,
} from './layout/geometry.ts'
import type { Stroke } from './layout/page-content.ts'
import type { PdfPage } from './pdf-page.ts'
import type { Handle } from './pdfium.ts'

/** A small drawing, which may be a checkbox or the tick in one. */
export interface Shape {
  box: Box
  isClosed: boolean
  isSolid: boolean
}

export interface PageObjects {
  /** Each piece of text, with its place in the order of drawing. */
  texts: Map<Handle, number>
  strokes: Stroke[]
  shapes: Shape[]
  images: { handle: Handle; box: Box; pixels: number }[]
  /** How many pieces of curves are filled. Text that was turned into outlines has thousands. */
  curves: number
}

interface Outline {
  points: Point[]
  /** The straight ones among the lines between its points. */
  lines: Stroke[]
}

const objectTypes = { text: 1, path: 2, image: 3, form: 5 }
const segmentTypes = { line: 0, move: 2 }
const thickestRule = 3.2
const largestShape = 24
/** Maps and charts have more, which say nothing about the text. */
const mostStrokes = 20_000

/** Everything on a page but its glyphs, from inside nested forms too. */
export function objectsOf(page: PdfPage): PageObjects {
  const { api, out } = page.pdfium
  const found: PageObjects = { texts: new Map(), strokes: [], shapes: [], images: [], curves: 0 }

  const visit = (object: Handle, outer: Matrix): void => {
    const type = api.FPDFPageObj_GetType(object)
    if (type === objectTypes.text) return void found.texts.set(object, found.texts.size)
    if (!api.FPDFPageObj_GetMatrix(object, out)) return
    const matrix = compose(page.matrix(), outer)
    if (type === objectTypes.path && found.strokes.length < mostStrokes) {
      addPath(page, object, matrix, found)
    } else if (type === objectTypes.image) {
      const corners = [0, 1].flatMap((x) => [0, 1].map((y) => transform(matrix, x, y)))
      api.FPDFImageObj_GetImagePixelSize(object, out, out + 4)
      const pixels = page.pdfium.integer(0) * page.pdfium.integer(1)
      found.images.push({ handle: object, box: boxAround(corners), pixels })
    } else if (type === objectTypes.form) {
      const count = api.FPDFFormObj_CountObjects(object)
      for (let at = 0; at < count; at += 1) visit(api.FPDFFormObj_GetObject(object, at), matrix)
    }
  }
  const count = api.FPDFPage_CountObjects(page.handle)
  for (let at = 0; at < count; at += 1) visit(api.FPDFPage_GetObject(page.handle, at), page.toView)
  return found
}

/** Leaves the page's own text out of what is drawn from now on. */
export function hideText({ pdfium }: PdfPage, { texts }: PageObjects): void {
  for (const text of texts.keys()) pdfium.api.FPDFPageObj_SetIsActive(text, false)
}

function addPath(page: PdfPage, path: Handle, matrix: Matrix, found: PageObjects): void {
  const { pdfium } = page
  const { api, out } = pdfium
  api.FPDFPath_GetDrawMode(path, out, out + 4)
  const [isFilled, isStroked] = [pdfium.integer(0) !== 0, pdfium.integer(1) !== 0]
  if (!isFilled && !isStroked) return
  api.FPDFPageObj_GetFillColor(path, out, out + 4, out + 8, out + 12)
  const isLight = [0, 1, 2].every((channel) => pdfium.integer(channel) > 215)

  const outlines = outlinesOf(page, path, matrix)
  for (const { points, lines } of outlines) {
    const box = boxAround(points)
    const [width, height] = [box.right - box.left, box.bottom - box.top]
    if (isFilled) found.curves += points.length - 1 - lines.length
    if (isFilled && Math.min(width, height) <= thickestRule && points.length <= 7) {
      // Word and browsers draw a line as a thin filled rectangle.
      found.strokes.push(middleLineOf(box))
    } else if (isStroked) {
      for (const line of lines) found.strokes.push(line)
    }
    if (Math.max(width, height) <= largestShape) {
      const [first, last] = [points[0], points.at(-1)]
      const returns = first && last && Math.hypot(first.x - last.x, first.y - last.y) < 0.5
      const isClosed = points.length > 3 && (isFilled || Boolean(returns))
      // A filled path with a second outline inside is a frame.
      found.shapes.push({ box, isClosed, isSolid: isFilled && !isLight && outlines.length === 1 })
    }
  }
}

function outlinesOf({ pdfium }: PdfPage, path: Handle, matrix: Matrix): Outline[] {
  const { api, out } = pdfium
  const outlines: Outline[] = []
  const count = api.FPDFPath_CountSegments(path)
  for (let at = 0; at < count; at += 1) {
    const segment = api.FPDFPath_GetPathSegment(path, at)
    const type = api.FPDFPathSegment_GetType(segment)
    api.FPDFPathSegment_GetPoint(segment, out, out + 4)
    const to = transform(matrix, pdfium.float(0), pdfium.float(1))
    if (type === segmentTypes.move) outlines.push({ points: [], lines: [] })
    const outline = outlines.at(-1)
    const from = outline?.points.at(-1)
    if (from && type === segmentTypes.line) outline?.lines.push({ from, to })
    outline?.points.push(to)
  }
  return outlines
}

function middleLineOf({ left, top, right, bottom }: Box): Stroke {
  const [x, y] = [(left + right) / 2, (top + bottom) / 2]
  return right - left > bottom - top
    ? { from: { x: left, y }, to: { x: right, y } }
    : { from: { x, y: top }, to: { x, y: bottom } }
}
