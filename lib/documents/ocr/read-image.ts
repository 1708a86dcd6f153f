import sharp from 'sharp'
import { paragraph, type Part } from '../blocks.ts'
import type { Reading } from '../reading.ts'
import { skip } from '../skipped.ts'
import { ocrLanguages } from './languages.ts'
import { seeLines } from './tesseract.ts'

export async function readImage(bytes: Buffer, reading: Reading): Promise<Part[]> {
  if (ocrLanguages().length === 0) {
    throw skip('unsupported-format', 'Images are read by OCR, which OCR_LANGUAGES turns off.')
  }
  reading.progress(0, 1)
  const { data, info } = await sharp(bytes)
    .flatten({ background: 'white' })
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true })
  const lines = await seeLines({ pixels: data, width: info.width, height: info.height }, 'page')
  reading.progress(1, 1)
  const text = lines.map(({ words }) => words.map((word) => word.text).join(' ')).join('\n')
  return [{ metadata: { ocr: true }, blocks: [paragraph(text)] }]
}
