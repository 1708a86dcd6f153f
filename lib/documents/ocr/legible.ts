import type { SeenLine, SeenWord } from './tesseract.ts'

const sure = 75

/** How many letters and digits Tesseract is sure of, in words long enough to be no accident. */
export function sureLength(lines: SeenLine[]): number {
  const words = lines.flatMap((line) => line.words).filter((word) => word.confidence >= sure)
  return words.reduce((sum, word) => sum + (lengthOf(word) > 2 ? lengthOf(word) : 0), 0)
}

/** The share of all letters and digits that Tesseract is sure of. */
export function sureShare(lines: SeenLine[]): number {
  const words = lines.flatMap((line) => line.words)
  const total = (some: SeenWord[]): number => some.reduce((sum, word) => sum + lengthOf(word), 0)
  return total(words.filter((word) => word.confidence >= sure)) / Math.max(1, total(words))
}

/**
 * Leaves out what Tesseract makes of leaves, logos and handwriting. A doubtful word among sure
 * ones is kept: it is more often a name or a code than a mistake.
 */
export function legibleLines(lines: SeenLine[]): SeenLine[] {
  const isPrint = sureLength(lines) >= 20 && sureShare(lines) > 0.7
  const printed = lines.filter((line) => sureLength([line]) >= 3 && sureShare([line]) >= 0.5)
  // A list's letter or a table's cell is often doubtful for being short.
  const isOnPrintedRow = ({ baseline, words }: SeenLine): boolean =>
    printed.some(
      ({ baseline: { y0 }, rowAttributes: { rowHeight } }) =>
        Math.abs(baseline.y0 - y0) < rowHeight / 5 &&
        words.every(({ bbox }) => bbox.y1 - bbox.y0 < rowHeight * 1.2),
    )
  const kept = lines.flatMap((line) => {
    const isSure = sureShare([line]) >= 0.5 && (isPrint || sureLength([line]) >= 3)
    const isTrusted = (isSure && sureLength([line]) >= 8) || (isPrint && isOnPrintedRow(line))
    const least = isTrusted ? 0 : isSure ? 30 : isPrint ? 50 : Infinity
    const words = line.words.filter(
      (word) =>
        word.text.trim() && word.confidence >= (lengthOf(word) > 0 ? least : Math.max(least, 50)),
    )
    return words.some((word) => lengthOf(word) > 0 || isPrint) ? [{ ...line, words }] : []
  })
  // Among many guesses, a few come out as short words by chance.
  const isEnough = sureLength(kept) >= (sureShare(lines) > 0.7 ? 3 : 12)
  return isEnough || (sureShare(lines) === 1 && lines.length > 3) ? kept : []
}

/** Whether so much was left out or guessed at that the reader should be told. */
export function isDoubtful(seen: SeenLine[], kept: SeenLine[]): boolean {
  const doubtful = totalOf(seen) - totalOf(kept) * sureShare(kept)
  return doubtful > Math.max(30, totalOf(seen) * 0.25)
}

function totalOf(lines: SeenLine[]): number {
  return lines.flatMap(({ words }) => words).reduce((sum, word) => sum + lengthOf(word), 0)
}

/** A Chinese character says as much as a few letters. */
function lengthOf({ text }: SeenWord): number {
  return (
    (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) +
    2 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0)
  )
}
