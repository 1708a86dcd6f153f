import { createHash } from 'node:crypto'
import type { Recognition } from '../../ocr/recognise.ts'
import { loadEngine, ocrFailed } from '../../ocr/tesseract.ts'
import type { PageFault } from '../../ocr/unread-pages.ts'
import { annotationsOf } from './annotations.ts'
import { hasLostImage } from './damaged-pages.ts'
import { withDrawnCheckboxes } from './drawn-checkboxes.ts'
import { type Box, contains, type Point } from './layout/geometry.ts'
import { type Glyph, middleOf, type PageContent } from './layout/page-content.ts'
import { glyphsOf } from './page-glyphs.ts'
import { hideText, objectsOf, type PageObjects } from './page-objects.ts'
import type { PdfDocument } from './pdf-document.ts'
import type { PdfPage } from './pdf-page.ts'
import type { JudgedPictures } from './pictured-text.ts'
import { type OcrNeed, ocrNeedOf, ocrScaleOf } from './scanned-pages.ts'

export interface DrawnPage {
  content: PageContent
  remarks: string[]
  need?: OcrNeed
}

/** What is known of a file's pictures, by their hashes. Slides repeat their background. */
export interface SeenPictures {
  judged: JudgedPictures
  /** What OCR made of those with little on them. */
  read: Map<string, Recognition>
}

const mostKeptGlyphs = 200

/** The page's own text and lines, with what its annotations say about them. */
export function contentOf(
  pdf: PdfDocument,
  page: PdfPage,
  { judged }: SeenPictures,
  objects: PageObjects = objectsOf(page),
): DrawnPage {
  const text = glyphsOf(page, objects.texts)
  const { entries, links, struck, remarks } = annotationsOf(page, pdf.handle, pdf.form)
  for (const glyph of links.length + struck.length > 0 ? text.glyphs : []) {
    const middle = middleOf(glyph)
    glyph.link = links.find(({ box }) => contains(box, middle))?.address
    glyph.struck = struck.some((box) => contains(box, middle))
  }
  const { width, height } = page
  const need = ocrNeedOf(page, objects, text, judged)
  const content = {
    glyphs: need === 'garbled' ? [] : text.glyphs,
    strokes: objects.strokes,
    entries,
    width,
    height,
  }
  return { content: withDrawnCheckboxes(content, objects.shapes), remarks, need }
}

/** The page's content, with the words that OCR sees in its pictures. */
export async function withScanRead(
  pdf: PdfDocument,
  page: PdfPage,
  seenBefore: SeenPictures,
): Promise<DrawnPage & { isRead: boolean; fault?: PageFault }> {
  await loadEngine()
  const objects = objectsOf(page)
  const { content, remarks, need } = contentOf(pdf, page, seenBefore, objects)
  const known = content.glyphs
  // Text that is known needs no guessing at, and a stamp would hide the words under it.
  if (need !== 'garbled') hideText(page, objects)

  const scale = ocrScaleOf(page, objects)
  const whole = { left: 0, top: 0, right: page.width, bottom: page.height }
  const areas: Seen[] = []
  for (const area of Array.isArray(need) ? need : [whole])
    areas.push(await seenIn(page, area, scale, seenBefore))
  const glyphs = areas.flatMap((area) => area.glyphs)
  const strokes = areas.flatMap((area) => area.strokes)
  const fault = areas.find((area) => area.fault)?.fault
  const seen = glyphs.filter((word) => !isKnown(word, known))
  // OCR has seen the page's own lines too, unless it was shown the pictures alone.
  const lines = Array.isArray(need) ? [...content.strokes, ...strokes] : strokes
  return {
    content: {
      ...content,
      glyphs: [...known, ...seen],
      strokes: seen.length > 0 ? lines : content.strokes,
    },
    remarks,
    isRead: seen.some(({ text }) => text !== ' '),
    fault: glyphs.length === 0 && hasLostImage(page, objects) ? 'damaged' : fault,
  }
}

type Seen = Pick<Recognition, 'glyphs' | 'strokes' | 'fault'>

async function seenIn(
  page: PdfPage,
  area: Box,
  scale: number,
  { read }: SeenPictures,
): Promise<Seen> {
  const { recognise } = await import('../../ocr/recognise.ts').catch(ocrFailed)
  const picture = page.render(scale, area)
  const hash = createHash('sha256')
    .update(picture.pixels)
    .update(`${picture.width} ${scale}`)
    .digest('hex')
  const recognition = read.get(hash) ?? (await recognise(picture, 1 / scale))
  const { glyphs, strokes, fault } = recognition
  if (glyphs.length <= mostKeptGlyphs) read.set(hash, recognition)
  const onPage = ({ x, y }: Point): Point => ({ x: x + area.left, y: y + area.top })
  return {
    glyphs: glyphs.map((glyph) => ({ ...glyph, ...onPage(glyph) })),
    strokes: strokes.map(({ from, to }) => ({ from: onPage(from), to: onPage(to) })),
    fault,
  }
}

/** Whether a picture shows text that the page also has, behind or over it. */
function isKnown(word: Glyph, known: Glyph[]): boolean {
  const middle = middleOf(word)
  const there = known.filter((glyph) => {
    const { x, y } = middleOf(glyph)
    return Math.hypot(x - middle.x, y - middle.y) < (word.width + word.size) / 2
  })
  const letters = there.map(({ text }) => text).join('')
  return [...word.text].filter((letter) => letters.includes(letter)).length > word.text.length * 0.7
}
