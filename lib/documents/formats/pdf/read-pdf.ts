import { type Block, paragraph, type Part } from '../../blocks.ts'
import type { Bytes } from '../../bytes.ts'
import { ocrLanguages } from '../../ocr/languages.ts'
import { type Page, UnreadPages } from '../../ocr/unread-pages.ts'
import type { Reading } from '../../reading.ts'
import { skip } from '../../skipped.ts'
import type { Opening } from '../opening.ts'
import { attachFiles, attachPinnedFiles } from './attached-files.ts'
import { hasLostContent } from './damaged-pages.ts'
import { unknownCharacter } from './font-characters.ts'
import { PageSequence } from './layout/page-sequence.ts'
import { contentOf, type DrawnPage, type SeenPictures, withScanRead } from './page-reader.ts'
import { type PdfDocument, withDocument } from './pdf-document.ts'
import type { OcrNeed } from './scanned-pages.ts'

/** Its pages hold only a notice, and Acrobat draws the real ones. */
const xfaForm = 2

/** A part for each page. Restrictions on copying or printing do not stop reading. */
export function readPdf(bytes: Bytes, opening: Opening): Promise<Part[]> {
  return withDocument(bytes, async (pdf) => {
    const unread = new UnreadPages()
    const sequence = new PageSequence()
    const parts: Part[] = []
    const scans: Scan[] = []
    const seen: SeenPictures = { judged: new Map(), read: new Map() }
    attachFiles(pdf, opening)
    for (let number = 1; number <= pdf.pageCount; number += 1) {
      const page = await pdf.withPage(number, (open) => {
        attachPinnedFiles(open, opening)
        return hasLostContent(open, pdf.handle, number) ? undefined : contentOf(pdf, open, seen)
      })
      const part = {
        metadata: { page_number: number },
        blocks: page ? blocksOf(page, number, sequence) : [],
      }
      if (!page) unread.add({ number, hasText: false }, 'damaged')
      if (page?.content.glyphs.some(({ text }) => text === unknownCharacter))
        unread.add({ number, hasText: true }, 'symbols')
      if (page?.need) scans.push({ number, need: page.need, part })
      parts.push(part)
    }
    // Scans come last, so that progress can tell how many there are.
    await readScans(scans, { pdf, seen, sequence, unread }, opening)

    if (parts.every(({ blocks }) => blocks.length === 0) && opening.attachments.length === 0) {
      throw unread.refusal() ?? skip('no-text-layer', 'The PDF has no text, and no scan of any.')
    }
    unread.report(opening)
    if (pdf.pdfium.api.FPDF_GetFormType(pdf.handle) === xfaForm) {
      const message =
        "The form was left out. It is in Adobe's XFA format. Print it to PDF from Acrobat Reader."
      opening.warn({ code: 'object-left-out', message })
    }
    return parts
  })
}

interface Scan {
  number: number
  need: OcrNeed
  part: Part
}

/** What the first pass over the pages leaves for the second. */
interface Pages {
  pdf: PdfDocument
  seen: SeenPictures
  sequence: PageSequence
  unread: UnreadPages
}

async function readScans(
  scans: Scan[],
  { pdf, seen, sequence, unread }: Pages,
  reading: Reading,
): Promise<void> {
  const isOff = ocrLanguages().length === 0
  const total = isOff ? 0 : Math.min(scans.length, Math.floor(reading.limits.ocrPages ?? Infinity))
  if (total > 0) reading.progress(0, total)

  for (const [done, { number, need, part }] of scans.entries()) {
    const page = (): Page => ({ number, hasText: part.blocks.length > 0 })
    // A photo under a caption is no loss.
    const mayBePhoto = need === 'figure' && part.blocks.length > 0
    if (done >= total) {
      if (!mayBePhoto) unread.add(page(), isOff ? 'ocr-off' : 'ocr-limit')
      continue
    }
    const scan = await unread.attempt(page(), () =>
      pdf.withPage(number, (open) => withScanRead(pdf, open, seen)),
    )
    if (scan?.isRead) {
      part.blocks = blocksOf(scan, number, sequence)
      part.metadata.ocr = true
    }
    if (scan?.fault && !(scan.fault === 'illegible' && mayBePhoto)) unread.add(page(), scan.fault)
    reading.progress(done + 1, total)
  }
}

function blocksOf(
  { content, remarks }: DrawnPage,
  number: number,
  sequence: PageSequence,
): Block[] {
  return [...sequence.blocksOf(content, number), ...remarks.map(paragraph)]
}
