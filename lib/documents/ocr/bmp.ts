import { skip } from '../skipped.ts'
import type { Picture } from './picture.ts'

const fileHeaderBytes = 14
/** Plain pixels, and pixels with masks, which in practice name the usual order of colours. */
const uncompressed = [0, 3]

export function isBmp(bytes: Buffer): boolean {
  return bytes.length > 54 && bytes.toString('latin1', 0, 2) === 'BM'
}

/** Reads the one usual format that sharp does not. */
export function readBmp(bytes: Buffer): Picture {
  const start = bytes.readUInt32LE(10)
  const palette = fileHeaderBytes + bytes.readUInt32LE(fileHeaderBytes)
  const [width, rows, bits] = [bytes.readInt32LE(18), bytes.readInt32LE(22), bytes.readUInt16LE(28)]
  if (
    palette < 54 ||
    ![1, 4, 8, 24, 32].includes(bits) ||
    !uncompressed.includes(bytes.readUInt32LE(30))
  ) {
    throw skip('unsupported-format', 'This kind of BMP image cannot be read. Save it as PNG.')
  }
  const height = Math.abs(rows)
  const stride = Math.ceil((width * bits) / 32) * 4
  if (width <= 0 || height === 0 || start + stride * height > bytes.length) {
    throw skip('corrupt', 'The image is damaged or incomplete.')
  }

  const greyOf = (blue: number): number =>
    0.11 * (bytes[blue] ?? 0) + 0.59 * (bytes[blue + 1] ?? 0) + 0.3 * (bytes[blue + 2] ?? 0)
  const pixels = new Uint8Array(width * height)
  for (let y = 0; y < height; y += 1) {
    const row = start + stride * (rows > 0 ? height - 1 - y : y)
    for (let x = 0; x < width; x += 1) {
      const at = row + Math.floor((x * bits) / 8)
      const index = ((bytes[at] ?? 0) >> (8 - bits - ((x * bits) % 8))) & (2 ** bits - 1)
      pixels[y * width + x] = Math.round(greyOf(bits > 8 ? at : palette + 4 * index))
    }
  }
  return { pixels, width, height }
}
