import { rowsOf, unspaced } from '../formats/pdf/layout/fragments.ts'
import { type Matrix, median, transform } from '../formats/pdf/layout/geometry.ts'
import type { Glyph } from '../formats/pdf/layout/page-content.ts'
import type { SeenLine, SeenWord } from './tesseract.ts'

/** Tesseract's words as a page would draw them, row by row. Its own order cuts tables apart. */
export function glyphsOf(
  lines: SeenLine[],
  toPage: Matrix,
  angle: number,
  pointsInPixel: number,
): Glyph[] {
  const usualSize = median(
    lines.flatMap(({ words, rowAttributes }) => words.map(() => rowAttributes.rowHeight)),
  )
  const words = lines.flatMap((line) => {
    const {
      baseline,
      rowAttributes: { rowHeight },
    } = line
    // The height of a short line is a guess.
    const size =
      Math.abs(Math.log(rowHeight / usualSize)) < 0.3
        ? usualSize
        : Math.max(rowHeight, usualSize / 2)
    return withoutBars(line).map(({ text, bbox }) => ({
      text,
      size,
      left: bbox.x0,
      right: bbox.x1,
      y: (baseline.y0 + baseline.y1) / 2,
    }))
  })
  return rowsOf(words).flatMap((row) => {
    // Baselines are guesses too, and a word that is off its row would pass for a superscript.
    const y = median(row.map((word) => word.y))
    return row.flatMap(({ text, size, left, right }) => {
      const glyph = { angle, size: size * pointsInPixel, bold: false }
      const word = {
        ...glyph,
        text,
        ...transform(toPage, left, y),
        width: (right - left) * pointsInPixel,
      }
      // Tesseract cuts Chinese and Japanese into words, which have no spaces between them.
      if (unspaced.test(text.slice(-1))) return word
      return [word, { ...glyph, text: ' ', ...transform(toPage, right, y), width: glyph.size / 9 }]
    })
  })
}

/** A bar is the word "I" in a font without serifs, or else what is left of a border. */
function withoutBars({ words, rowAttributes }: SeenLine): SeenWord[] {
  return words.flatMap((word, at) => {
    const isLetter =
      word.bbox.y1 - word.bbox.y0 < rowAttributes.rowHeight * 0.9 &&
      /^\p{Ll}/u.test(words[at + 1]?.text ?? '')
    const text = word.text === '|' && isLetter ? 'I' : word.text.replace(/^\|+|\|+$/g, '')
    return text ? [{ ...word, text }] : []
  })
}
