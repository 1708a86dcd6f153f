import { contains, centreOf } from '../formats/pdf/layout/geometry.ts'
import { type Blob, pixelsIn } from './blobs.ts'
import type { Picture } from './picture.ts'
import { countOf, paperGrey, rowsIn, widened, wordShapesIn } from './word-shapes.ts'

/** In print, more than this share of all marks stand in words. */
const shareInPrint = 0.25

/**
 * Leaves of a photo only the places that look like words. Tesseract spends a minute on grass or
 * gravel, and finds letters there.
 */
export function withoutScenery(
  picture: Picture,
  marks: Blob[],
): { picture: Picture; marks: Blob[] } {
  const words = wordShapesIn(picture, marks)
  const paper = picture.pixels.reduce((count, grey) => count + Number(grey > paperGrey), 0)
  const isSheet = paper > picture.pixels.length * 0.9
  const share = countOf(words) / marks.length
  const isPrint = isSheet
    ? marks.length < 100 || share > shareInPrint / 2
    : marks.length < 12 || share > shareInPrint
  if (isPrint) return { picture, marks }

  const bare = { ...picture, pixels: new Uint8Array(picture.pixels.length).fill(255) }
  const kept = words.filter(({ count }) => count > 3)
  for (const { box, size } of kept) {
    for (const run of rowsIn(picture, widened(box, size / 3, size / 3)))
      pixelsIn(bare, run).set(pixelsIn(picture, run))
  }
  return {
    picture: bare,
    marks: marks.filter((mark) => kept.some(({ box }) => contains(box, centreOf(mark)))),
  }
}
