import { createHash } from 'node:crypto'
import type { Picture } from '../../ocr/picture.ts'
import { showsText } from '../../ocr/shows-text.ts'
import { areaOf, type Box, boxAround } from './layout/geometry.ts'
import { hideText, type PageObjects } from './page-objects.ts'
import type { PdfPage } from './pdf-page.ts'

/** Whether each picture seen so far shows text, by its hash. A letterhead is on every page. */
export type JudgedPictures = Map<string, boolean>

type Figure = { box: Box; images: PageObjects['images'] }

/** In square points: two inches by half an inch. Icons and most logos are smaller. */
const smallestArea = 144 * 36
const mostPixels = 1_000_000

/** The pictures on a page that seem to show text. */
export function picturesWithText(
  page: PdfPage,
  objects: PageObjects,
  judged: JudgedPictures,
): Box[] {
  const figures = figuresOf(page, objects).filter(({ box }) => areaOf(box) >= smallestArea)
  if (figures.length > 0) hideText(page, objects)
  return figures
    .filter((figure) => {
      const key = hashOf(page, figure)
      const verdict = judged.get(key) ?? showsText(pictureOf(page, figure))
      judged.set(key, verdict)
      return verdict
    })
    .map(({ box }) => box)
}

/** Printer drivers cut a picture into strips, which they draw one after the other. */
function figuresOf({ width, height }: PdfPage, { images }: PageObjects): Figure[] {
  const figures: Figure[] = []
  for (const image of images) {
    const { left, top, right, bottom } = image.box
    const box = {
      left: Math.max(0, left),
      top: Math.max(0, top),
      right: Math.min(width, right),
      bottom: Math.min(height, bottom),
    }
    const last = figures.at(-1)
    if (last && touches(last.box, box)) {
      last.box = boxAround([last.box, box].flatMap(cornersOf))
      last.images.push(image)
    } else figures.push({ box, images: [image] })
  }
  return figures
}

function touches(a: Box, b: Box): boolean {
  return (
    Math.max(a.left - b.right, b.left - a.right) < 1 &&
    Math.max(a.top - b.bottom, b.top - a.bottom) < 1
  )
}

function cornersOf({ left, top, right, bottom }: Box): { x: number; y: number }[] {
  return [
    { x: left, y: top },
    { x: right, y: bottom },
  ]
}

function hashOf({ pdfium }: PdfPage, { box, images }: Figure): string {
  const hash = createHash('sha1').update(String(Math.round(areaOf(box))))
  for (const { handle } of images) {
    pdfium.withFilled(
      (...to) => pdfium.api.FPDFImageObj_GetImageDataRaw(handle, ...to),
      (bytes) => hash.update(bytes),
    )
  }
  return hash.digest('hex')
}

/** With the pixels that it has itself, and enough to keep small letters apart. */
function pictureOf(page: PdfPage, { box, images }: Figure): Picture {
  const own = Math.max(
    ...images.slice(0, 100).map((image) => image.pixels / areaOf(image.box) || 0),
  )
  return page.render(Math.sqrt(Math.min(Math.max(own, 4), 9, mostPixels / areaOf(box))), box)
}
