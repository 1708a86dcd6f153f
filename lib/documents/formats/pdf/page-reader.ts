import { loadEngine } from '../../ocr/tesseract.ts'
import type { PageFault } from '../../ocr/unread-pages.ts'
import { annotationsOf } from './annotations.ts'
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
): Promise<DrawnPage & { isRead: boolean; fault?: PageFault }> {
  const { recognise } = await import('../../ocr/recognise.ts')
  await loadEngine()
  const objects = objectsOf(page)
  const { content, remarks, need } = contentOf(pdf, page, objects)
  const known = content.glyphs
  // Text that is known needs no guessing at, and a stamp would hide the words under it.
  if (need !== 'garbled')
    for (const text of objects.texts.keys()) page.pdfium.api.FPDFPageObj_SetIsActive(text, false)

  const scale = ocrScaleOf(page, objects)
  const { glyphs, strokes, fault } = await recognise(page.render(scale), 1 / scale)
  const seen = glyphs.filter((word) => !isKnown(word, known))
  return {
    content: {
      ...content,
      glyphs: [...known, ...seen],
      strokes: seen.length > 0 ? strokes : content.strokes,
    },
    remarks,
    isRead: seen.length > 0,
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
