import sharp, { type Sharp } from 'sharp'
import type { Box } from '../formats/pdf/layout/geometry.ts'

/** A byte for each pixel, row by row, from 0 for black to 255 for white. */
export interface Picture {
  pixels: Uint8Array
  width: number
  height: number
}

// Its cache and threads would only hold memory: each picture is seen once, by one worker.
sharp.cache(false)
sharp.concurrency(1)

export async function toPicture(image: Sharp): Promise<Picture> {
  const { data, info } = await image
    .toColourspace('b-w')
    .raw({ depth: 'uchar' })
    .toBuffer({ resolveWithObject: true })
  return { pixels: data, width: info.width, height: info.height }
}

export function resized(picture: Picture, width: number, height: number): Promise<Picture> {
  const [across, down] = [width, height].map((length) => Math.max(1, Math.round(length)))
  return toPicture(imageOf(picture).resize(across, down, { fit: 'fill' }))
}

/** Turns a picture clockwise about its centre, on white paper that is large enough to hold it. */
export async function turned(picture: Picture, degrees: number): Promise<Picture> {
  return degrees === 0
    ? picture
    : toPicture(imageOf(picture).rotate(degrees, { background: 'white' }))
}

export function cropped(picture: Picture, { left, top, right, bottom }: Box): Promise<Picture> {
  return toPicture(
    imageOf(picture).extract({ left, top, width: right - left, height: bottom - top }),
  )
}

/** Tesseract overlooks text that touches the edge. */
export function withMargin(picture: Picture, margin: number): Promise<Picture> {
  const sides = { left: margin, top: margin, right: margin, bottom: margin }
  return toPicture(imageOf(picture).extend({ ...sides, background: 'white' }))
}

/** The grey that `share` of the pixels are no lighter than. */
export function greyAt(pixels: Iterable<number>, share: number): number {
  const counts = new Uint32Array(256)
  for (const grey of pixels) counts[grey] = (counts[grey] ?? 0) + 1
  let left = counts.reduce((sum, count) => sum + count) * share
  return Math.max(
    0,
    counts.findIndex((count) => (left -= count) <= 0 && count > 0),
  )
}

function imageOf({ pixels, width, height }: Picture): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 1 } })
}
