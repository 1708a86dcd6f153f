import { type FoldedText, foldText } from './fold-text.ts'
import { type Run, sharedRuns, smallGap } from './shared-runs.ts'

export interface TextRange {
  start: number
  end: number
}

/** The share of a passage that must be there for it to count as found. */
const enough = 0.5

/**
 * Where a retrieved passage stands in the text of its file, in order, or nothing if it does not.
 * The two may differ in spacing, hyphenation, case, the order of columns and the form of tables.
 */
export function findPassage(text: string, passage: string): TextRange[] {
  return locatePassage(text, passage)?.ranges ?? []
}

/** Like `findPassage`, with the share of the passage that is there, to choose between texts. */
export function locatePassage(
  text: string,
  passage: string,
): { ranges: TextRange[]; share: number } | undefined {
  const trimmed = passage.trim()
  if (trimmed === '') return undefined
  const exact = text.indexOf(trimmed)
  if (exact >= 0) return { ranges: [{ start: exact, end: exact + trimmed.length }], share: 1 }

  const folded = foldText(text)
  const wordings = [trimmed, withoutColumnNames(trimmed)].map((each) => foldText(each).letters)
  const [best] = [...new Set(wordings)]
    .filter(Boolean)
    .map((letters) => match(folded.letters, letters))
    .sort((a, b) => b.share - a.share)
  if (!best || best.share < enough) return undefined
  const ranges = joined(best.runs).map((range) => unfolded(range, folded, text))
  return { ranges, share: best.share }
}

/** Rows are indexed as "name: Ada | born: 1815", while a table names its columns once. */
function withoutColumnNames(passage: string): string {
  return passage.replace(/(^|[|;\t])[^:|;\t\n]{1,200}: /gm, '$1')
}

function match(text: string, passage: string): { runs: Run[]; share: number } {
  const inText = text.indexOf(passage)
  const runs =
    inText >= 0 ? [{ inText, inPassage: 0, length: passage.length }] : sharedRuns(text, passage)
  return { runs, share: runs.reduce((sum, { length }) => sum + length, 0) / passage.length }
}

function joined(runs: Run[]): TextRange[] {
  const ranges: TextRange[] = []
  for (const { inText, length } of runs) {
    const last = ranges.at(-1)
    if (last && inText - last.end <= smallGap) last.end = inText + length
    else ranges.push({ start: inText, end: inText + length })
  }
  return ranges
}

/** Back to offsets in the text, taking in the brackets and full stops that cling to the ends. */
function unfolded({ start, end }: TextRange, { offsets }: FoldedText, text: string): TextRange {
  const first = offsets[start] ?? 0
  const last = offsets[end - 1] ?? 0
  const opening = /[\p{Ps}\p{Pi}\p{Sc}"']*$/u.exec(text.slice(Math.max(0, first - 4), first))
  const closing = /^.\p{M}*[\p{Pe}\p{Pf}.!?。！？"'%]*/u.exec(text.slice(last, last + 8))
  return { start: first - (opening?.[0].length ?? 0), end: last + (closing?.[0].length ?? 1) }
}

/** Cuts the stretch of a text that starts at `offset` into its marked and unmarked pieces. */
export function splitByRanges(
  stretch: string,
  offset: number,
  ranges: TextRange[],
): { text: string; marked: boolean }[] {
  const cuts = ranges
    .flatMap(({ start, end }) => [start, end])
    .map((at) => Math.max(0, at - offset))
  return [0, ...cuts]
    .map((from, index) => ({ text: stretch.slice(from, cuts[index]), marked: index % 2 === 1 }))
    .filter(({ text }) => text !== '')
}
