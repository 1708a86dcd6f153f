import sharp, { type Metadata } from 'sharp'
import { messageOf } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import { adminAdvice } from '../admin-advice.ts'
import type { Part } from '../blocks.ts'
import { PageSequence } from '../formats/pdf/layout/page-sequence.ts'
import type { Reading } from '../reading.ts'
import { skip } from '../skipped.ts'
import { isBmp, readBmp } from './bmp.ts'
import { ocrLanguages } from './languages.ts'
import { type Picture, resized, toPicture } from './picture.ts'
import { recognise } from './recognise.ts'
import { showsText } from './shows-text.ts'
import { ocrAdvice, ocrIsOff, UnreadPages } from './unread-pages.ts'

/** More pixels than this add time, and nothing to read. */
const mostPixelsRead = 25_000_000
/** Enough for the shapes of the words on a whole page. */
const mostPixelsLookedAt = 2_000_000

/** The text in an image, by OCR. A TIFF with several pages gives a part for each. */
export async function readImage(bytes: Buffer, reading: Reading): Promise<Part[]> {
  if (ocrLanguages().length === 0) {
    throw skip('unsupported-format', ocrIsOff)
  }
  const header = isBmp(bytes) ? undefined : await headerOf(bytes, 0, reading)
  // The pages of the other formats are the frames of an animation.
  const count = header?.format === 'tiff' ? (header.pages ?? 1) : 1
  const total = Math.min(count, Math.floor(reading.limits.ocrPages ?? Infinity))
  const unread = new UnreadPages()
  const sequence = new PageSequence()
  const parts: Part[] = []

  reading.progress(0, total)
  for (let number = 1; number <= total; number += 1) {
    const picture = await pictureOf(bytes, number - 1, reading).catch((error: unknown) => {
      if (count === 1) throw error
      unread.add({ number, hasText: false }, 'damaged')
    })
    const seen =
      picture && (await unread.attempt({ number, hasText: false }, () => recognise(picture)))
    if (seen) {
      const { fault, ...content } = seen
      const blocks = sequence.blocksOf({ ...content, entries: [] }, number)
      if (fault) unread.add({ number, hasText: blocks.length > 0 }, fault)
      parts.push({ metadata: { ...(count > 1 && { page_number: number }), ocr: true }, blocks })
    }
    reading.progress(number, total)
  }
  for (let number = total + 1; number <= count; number += 1)
    unread.add({ number, hasText: false }, 'ocr-limit')

  if (parts.every(({ blocks }) => blocks.length === 0)) {
    const failure = parts.length === 0 ? unread.refusal() : undefined
    throw failure ?? skip('no-text', `OCR found no text in the image. ${ocrAdvice()}`)
  }
  unread.report(reading)
  return parts
}

/** Whether an image is worth reading, as a scan or a screenshot is, and a photo or a logo is not. */
export async function imageShowsText(bytes: Buffer, reading: Reading): Promise<boolean> {
  return showsText(await pictureOf(bytes, 0, reading, mostPixelsLookedAt))
}

async function headerOf(bytes: Buffer, page: number, { limits }: Reading): Promise<Metadata> {
  const header = await sharp(bytes, { page, limitInputPixels: false }).metadata().catch(damaged)
  // SVG can name other files to draw, and its text is better read as text.
  if (header.format === 'svg')
    throw skip('unsupported-format', 'The image is an SVG drawing. Save it as PNG.')
  if (header.compression === 'hevc')
    throw skip('unsupported-format', 'HEIC images cannot be read. Save it as JPEG.')
  if (header.width * header.height * header.channels > limits.unpackedBytes) {
    const limit = formatBytes(limits.unpackedBytes)
    throw skip(
      'too-large',
      `The image unpacks to over ${limit}. Scale it down. ${adminAdvice('raise unpackedBytes.')}`,
    )
  }
  return header
}

async function pictureOf(
  bytes: Buffer,
  page: number,
  reading: Reading,
  mostPixels = mostPixelsRead,
): Promise<Picture> {
  if (isBmp(bytes)) {
    const picture = readBmp(bytes)
    return resized(picture, ...sizeFor(picture, mostPixels))
  }
  const { autoOrient, hasAlpha } = await headerOf(bytes, page, reading)
  const on = (background: string): Promise<Picture> =>
    toPicture(
      sharp(bytes, { page, limitInputPixels: false, autoOrient: true, failOn: 'truncated' })
        .flatten({ background })
        .resize(...sizeFor(autoOrient, mostPixels), { fit: 'fill' }),
    ).catch(damaged)
  const picture = await on('white')
  // White letters on a clear ground were meant for a dark page.
  return hasAlpha && picture.pixels.every((grey) => grey > 200) ? on('black') : picture
}

function sizeFor(
  { width, height }: { width: number; height: number },
  mostPixels: number,
): [number, number] {
  const scale = Math.min(1, Math.sqrt(mostPixels / (width * height)))
  return [Math.ceil(width * scale), Math.ceil(height * scale)]
}

function damaged(error: unknown): never {
  throw skip(
    'corrupt',
    `The image is damaged or incomplete: ${messageOf(error).split('\n')[0]}`,
    error,
  )
}
