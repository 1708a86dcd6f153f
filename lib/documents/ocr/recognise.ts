import { compose, type Matrix, rotation, transform } from '../formats/pdf/layout/geometry.ts'
import type { Glyph, Stroke } from '../formats/pdf/layout/page-content.ts'
import { blobsOf, erase, pixelsIn } from './blobs.ts'
import { blackOnWhite, removeSpecks } from './clean-up.ts'
import { isDoubtful, legibleLines, sureLength, sureShare } from './legible.ts'
import { inkGrey, type Lettering, letteringOf, marksIn } from './letters.ts'
import { cropped, type Picture, resized, turned, withMargin } from './picture.ts'
import { takeRules } from './scanned-rules.ts'
import { withoutScenery } from './scenery.ts'
import { glyphsOf } from './seen-glyphs.ts'
import { type SeenLine, seeLines } from './tesseract.ts'
import type { PageFault } from './unread-pages.ts'

export interface Recognition {
  glyphs: Glyph[]
  strokes: Stroke[]
  width: number
  height: number
  fault?: PageFault
}

/** Tesseract reads best when a small letter is about this many pixels high. */
const bestLetterSize = 22
const mostPixels = 30_000_000
const margin = 16

/** The words and lines in a picture, turned any way, in points from its top left corner. */
export async function recognise(given: Picture, pointsInPixel?: number): Promise<Recognition> {
  const whole = await blackOnWhite(given)
  const allMarks = marksIn(whole)
  // A few specks are dust on an empty sheet.
  const unreadable = allMarks.length > 10 ? 'illegible' : undefined
  const { picture: clean, marks } = withoutScenery(whole, allMarks)
  if (marks.length === 0) return { glyphs: [], strokes: [], width: 0, height: 0, fault: unreadable }
  const lettering = letteringOf(marks)
  removeSpecks(clean, lettering.size)

  const wanted = Math.min(
    bestLetterSize / lettering.size,
    4,
    Math.sqrt(mostPixels / clean.pixels.length),
  )
  const scale = wanted > 0.6 && wanted < 1.4 ? 1 : wanted
  const sized =
    scale === 1 ? clean : await resized(clean, clean.width * scale, clean.height * scale)
  const angle = await angleOf(sized, lettering, scale)
  const picture = await withMargin(await turned(sized, -angle), margin)
  const strokes = takeRules(picture, lettering.size * scale)
  const seen = await seeAll(picture, lettering.size * scale)
  const lines = legibleLines(seen)

  // Layout has its tolerances in points, and usual print has letters of about six.
  const points = pointsInPixel ?? 6 / lettering.size
  const toPage = [
    [1, 0, 0, 1, -picture.width / 2, -picture.height / 2],
    rotation(angle),
    [points / scale, 0, 0, points / scale, (given.width * points) / 2, (given.height * points) / 2],
  ] satisfies Matrix[]
  const matrix = toPage.reduce<Matrix>(compose, [1, 0, 0, 1, 0, 0])
  return {
    glyphs: glyphsOf(lines, matrix, angle, points / scale),
    strokes: strokes.map(({ from, to }) => ({
      from: transform(matrix, from.x, from.y),
      to: transform(matrix, to.x, to.y),
    })),
    fault: lines.length === 0 ? unreadable : isDoubtful(seen, lines) ? 'doubtful' : undefined,
    width: given.width * points,
    height: given.height * points,
  }
}

/** Reads a patch of the text each way up, until one way is plainly right. */
async function angleOf(
  picture: Picture,
  { centres, size, skew, isSideways }: Lettering,
  scale: number,
): Promise<number> {
  const middle = centres[centres.length >> 1] ?? { x: 0, y: 0 }
  const [across = 0, down = 0] = (isSideways ? [8, 20] : [20, 8]).map(
    (letters) => letters * size * scale,
  )
  const [x, y] = [middle.x * scale, middle.y * scale]
  const patch = await cropped(picture, {
    left: Math.max(0, Math.floor(x - across)),
    right: Math.min(picture.width, Math.ceil(x + across)),
    top: Math.max(0, Math.floor(y - down)),
    bottom: Math.min(picture.height, Math.ceil(y + down)),
  })
  let best = { angle: isSideways ? 0 : skew, score: 3 }
  for (const quarter of isSideways ? [90, 270, 0, 180] : [0, 180, 90, 270]) {
    const lines = await seeLines(
      await withMargin(await turned(patch, -quarter - skew), margin),
      'block',
    )
    const score = sureLength(lines) * sureShare(lines) * (quarter === 0 ? 1.5 : 1)
    if (score > best.score) best = { angle: quarter + skew, score }
    if (sureLength(lines) > 15 && sureShare(lines) > 0.75) break
  }
  return best.angle
}

/** Tesseract's search for columns passes over lone words, as in tables, so it gets a second look. */
async function seeAll(picture: Picture, letterSize: number): Promise<SeenLine[]> {
  const lines = await seeLines(picture, 'page')
  const kept = legibleLines(lines)
  for (const { bbox } of kept.flatMap(({ words }) => words)) {
    for (let y = Math.max(0, bbox.y0 - 2); y < bbox.y1 + 2; y += 1) {
      pixelsIn(picture, { y, left: Math.max(0, bbox.x0 - 2), right: bbox.x1 + 2 }).fill(255)
    }
  }
  const rest = blobsOf(picture, 0, inkGrey)
  const isLetter = ({ top, bottom, left, right }: (typeof rest)[number]): boolean =>
    bottom - top > letterSize * 0.6 &&
    bottom - top < letterSize * 4 &&
    right - left < letterSize * 6
  if (!rest.some(isLetter)) return lines
  for (const blob of rest) if (blob.bottom - blob.top >= letterSize * 4) erase(picture, blob.runs)
  const again = await seeLines(picture, 'block')
  return [...kept, ...again]
}
