/** A stretch that stands both in a text and in a passage. */
export interface Run {
  inText: number
  inPassage: number
  length: number
}

/** Shorter stretches are shared by chance. */
const shortestRun = 8
/** A stretch this long is believed on its own. */
const convincingRun = 24
/** Runs that are closer than this belong together. */
export const smallGap = 24

const endOf = (run: Run): number => run.inText + run.length

/** The pieces of `passage`, in the order of `text`, at the place that holds the most of it. */
export function sharedRuns(text: string, passage: string): Run[] {
  const window = fullestWindow(allRuns(text, passage), passage.length)
  return withoutStrays(withoutRepeats(window, passage.length))
}

function allRuns(text: string, passage: string): Run[] {
  const starts = new Map<string, number[]>()
  for (let at = 0; at + shortestRun <= passage.length; at++) {
    const opening = passage.slice(at, at + shortestRun)
    const known = starts.get(opening) ?? []
    // The cap keeps very repetitive text from taking quadratic time.
    if (known.length < 32) starts.set(opening, [...known, at])
  }

  const runs: Run[] = []
  for (let inText = 0; inText < text.length;) {
    let longest: Run | undefined
    for (const inPassage of starts.get(text.slice(inText, inText + shortestRun)) ?? []) {
      let length = shortestRun
      while (
        inText + length < text.length &&
        text[inText + length] === passage[inPassage + length]
      ) {
        length++
      }
      if (length > (longest?.length ?? 0)) longest = { inText, inPassage, length }
    }
    if (longest) runs.push(longest)
    inText += longest?.length ?? 1
  }
  return runs
}

/** The window is wider than the passage, as columns and markup may lie between its pieces. */
function fullestWindow(runs: Run[], passageLength: number): Run[] {
  const width = 2 * passageLength + 400
  let best = { from: 0, to: 0, score: 0 }
  let from = 0
  let score = 0
  // Squares let one long run outweigh the many short ones that similar wording gives.
  for (const [index, run] of runs.entries()) {
    score += run.length ** 2
    for (let first = runs[from]; first && endOf(run) - first.inText > width; first = runs[++from]) {
      score -= first.length ** 2
    }
    if (score > best.score) best = { from, to: index + 1, score }
  }
  return runs.slice(best.from, best.to)
}

/** Gives each piece of the passage to the longest run that claims it. */
function withoutRepeats(runs: Run[], passageLength: number): Run[] {
  const claimed = new Uint8Array(passageLength)
  const kept = new Set<Run>()
  for (const run of runs.toSorted((a, b) => b.length - a.length)) {
    const piece = claimed.subarray(run.inPassage, run.inPassage + run.length)
    if (piece.filter(Boolean).length > run.length / 2) continue
    piece.fill(1)
    kept.add(run)
  }
  return runs.filter((run) => kept.has(run))
}

/** A short run counts only if it continues a neighbour, in the text and in the passage alike. */
function withoutStrays(runs: Run[]): Run[] {
  const follows = (first?: Run, second?: Run): boolean =>
    first !== undefined &&
    second !== undefined &&
    second.inText - endOf(first) <= smallGap &&
    Math.abs(second.inPassage - first.inPassage - first.length) <= smallGap
  return runs.filter(
    (run, index) =>
      run.length >= convincingRun || follows(runs[index - 1], run) || follows(run, runs[index + 1]),
  )
}
