import { createHash } from 'node:crypto'
import type { Recognition } from '../../ocr/recognise.ts'
import { loadEngine, ocrFailed } from '../../ocr/tesseract.ts'
import type { PageFault } from '../../ocr/unread-pages.ts'
import { annotationsOf } from './annotations.ts'
import { hasLostImage } from './damaged-pages.ts'
import { withDrawnCheckboxes } from './drawn-checkboxes.ts'
import { contains } from './layout/geometry.ts'
import { type Glyph, middleOf, type PageContent } from './layout/page-content.ts'
import { glyphsOf } from './page-glyphs.ts'
import { objectsOf, type PageObjects } from './page-objects.ts'
import type { PdfDocument } from './pdf-document.ts'
import type { PdfPage } from './pdf-page.ts'
import { type OcrNeed, ocrNeedOf, ocrScaleOf } from './scanned-pages.ts'

export interface DrawnPage {
  content: PageContent
  remarks: string[]
  need?: OcrNeed
}

/** What OCR made of pictures with little on them, by their hashes. Slides repeat their background. */
export type SeenPictures = Map<string, Recognition>

const mostKeptGlyphs = 200

/** The page's own text and lines, with what its annotations say about them. */
export function contentOf(
  pdf: PdfDocument,
  page: PdfPage,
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
  const need = ocrNeedOf(page, objects, text)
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
  const { recognise } = await import('../../ocr/recognise.ts').catch(ocrFailed)
  await loadEngine()
  const objects = objectsOf(page)
  const { content, remarks, need } = contentOf(pdf, page, objects)
  const known = content.glyphs
  // Text that is known needs no guessing at, and a stamp would hide the words under it.
  if (need !== 'garbled')
    for (const text of objects.texts.keys()) page.pdfium.api.FPDFPageObj_SetIsActive(text, false)

  const scale = ocrScaleOf(page, objects)
  const picture = page.render(scale)
  const hash = createHash('sha256')
    .update(picture.pixels)
    .update(`${picture.width} ${scale}`)
    .digest('hex')
  const recognition = seenBefore.get(hash) ?? (await recognise(picture, 1 / scale))
  const { glyphs, strokes, fault } = recognition
  if (glyphs.length <= mostKeptGlyphs) seenBefore.set(hash, recognition)
  const seen = glyphs.filter((word) => !isKnown(word, known)).map((word) => ({ ...word }))
  return {
    content: {
      ...content,
      glyphs: [...known, ...seen],
      strokes: seen.length > 0 ? strokes : content.strokes,
    },
    remarks,
    isRead: seen.some(({ text }) => text !== ' '),
    fault: glyphs.length === 0 && hasLostImage(page, objects) ? 'damaged' : fault,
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
