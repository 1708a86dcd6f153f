import type { Run } from '../../../blocks.ts'
import { compact, type Fragment, joinFragments, rowsOf, unspaced } from './fragments.ts'

/** Cuts rows of phrases wherever they stand further apart than the lines of a paragraph. */
export function paragraphsOf(rows: Fragment[][]): Fragment[][][] {
  const ys = rows.map((row) => row.reduce((a, b) => (b.text.length > a.text.length ? b : a)))
  const gaps = ys.map(({ y }, index) => y - (ys[index - 1]?.y ?? -Infinity))
  const usualGap = gaps.toSorted((a, b) => a - b)[Math.floor((gaps.length - 1) / 3)] ?? 0
  const paragraphs: Fragment[][][] = []
  for (const [index, row] of rows.entries()) {
    const widestGap = Math.max(usualGap * 1.3, (ys[index]?.size ?? 0) * 1.5)
    if (index === 0 || (gaps[index] ?? 0) > widestGap) paragraphs.push([])
    paragraphs.at(-1)?.push(row)
  }
  return paragraphs
}

/** The text of a paragraph or cell, a line for each of its rows. */
export function runsOf(phrases: Fragment[]): Run[] {
  const lines = rowsOf(phrases).map(joinFragments)
  const longest = lines.reduce((width, { left, right }) => Math.max(width, right - left), 0)
  const runs = compact(
    lines.flatMap((line, index) => {
      const previous = lines[index - 1]
      if (!previous) return line.runs
      // Chinese and Japanese wrap in the middle of words.
      const isFull = previous.right - previous.left > longest * 0.9
      const wraps =
        isFull && unspaced.test(previous.text.slice(-1)) && unspaced.test(line.text.charAt(0))
      return wraps ? line.runs : [{ text: '\n' }, ...line.runs]
    }),
  )
  return runs.map((run, at) => asNumerator(run, runs[at - 1], runs[at + 1]) ?? run)
}

/** A fraction may be set as a raised number, a slash and a small one. It is no power. */
function asNumerator(
  { text, position, ...marks }: Run,
  before?: Run,
  after?: Run,
): Run | undefined {
  const isJoined = /\S$/.test(before?.text.slice(-1) ?? '')
  const slash = isJoined ? /^⁄/ : /^[⁄/]/
  if (position !== 'superscript' || !/^\d+$/.test(text) || !slash.test(after?.text ?? ''))
    return undefined
  return /^.\d/.test(after?.text ?? '')
    ? { ...marks, text: isJoined ? ` ${text}` : text }
    : undefined
}
