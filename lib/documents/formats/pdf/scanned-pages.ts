import { areaOf, type Box } from './layout/geometry.ts'
import type { PageGlyphs } from './page-glyphs.ts'
import type { PageObjects } from './page-objects.ts'
import type { PdfPage } from './pdf-page.ts'
import { type JudgedPictures, picturesWithText } from './pictured-text.ts'

/**
 * Why a page needs OCR. `scan`: it is a picture, with at most a stamp or header as text.
 * `figure`: it has little text, and a drawing or picture that may hold more.
 * `garbled`: its fonts do not say which letters they draw.
 * Or it is a page of text, and these are the pictures on it that show more.
 */
export type OcrNeed = 'scan' | 'figure' | 'garbled' | Box[]

/** A stamp, a header and a footer. Fewer than any page of prose has. */
const mostInStamp = 600
const mostInCaption = 200
const pointsPerInch = 72
const mostPixels = 25_000_000

export function ocrNeedOf(
  page: PdfPage,
  objects: PageObjects,
  text: PageGlyphs,
  judged: JudgedPictures,
): OcrNeed | undefined {
  const written = text.glyphs.filter((glyph) => glyph.text > ' ').length
  if (written > 0 && text.unmapped > written * 0.3 && !readsAsWords(text)) return 'garbled'
  // The scanner has done the reading already.
  if (text.invisible > 20) return undefined
  const covered =
    objects.images.reduce((sum, { box }) => sum + areaOf(box), 0) / (page.width * page.height)
  if (covered > 0.5 && written < mostInStamp) return 'scan'
  if (written === 0)
    return objects.images.length > 0 ? 'scan' : objects.curves > 50 ? 'figure' : undefined
  if (written < mostInCaption && (covered > 0.1 || objects.curves > 2000)) return 'figure'
  const pictures = picturesWithText(page, objects, judged)
  return pictures.length > 0 ? pictures : undefined
}

/** Many fonts that give no meanings number their letters as ASCII does, which is as good. */
function readsAsWords({ glyphs }: PageGlyphs): boolean {
  const text = glyphs.map((glyph) => glyph.text).join('')
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0
  const [letters, vowels] = [count(/[a-z]/g), count(/[aeiou]/g)]
  return letters > count(/[^\s\d.,]/g) * 0.6 && vowels > letters * 0.28 && vowels < letters * 0.55
}

/** Pixels to a point: those of the page's largest picture, from 200 to 300 in an inch. */
export function ocrScaleOf(page: PdfPage, { images }: PageObjects): number {
  const [largest] = images.toSorted((a, b) => areaOf(b.box) - areaOf(a.box))
  const own = largest ? Math.sqrt(largest.pixels / areaOf(largest.box)) : Infinity
  // Some programs give a scan a point for each pixel, and so a page as large as a door.
  const least = Math.min(200 / pointsPerInch, 2200 / Math.max(page.width, page.height))
  const most = Math.max(300 / pointsPerInch, 1500 / Math.max(page.width, page.height))
  const scale = Math.min(Math.max(own || 0, least), most)
  return Math.min(scale, Math.sqrt(mostPixels / (page.width * page.height)))
}
