import { diffArrays } from 'diff/lib/diff/array.js'

/** Puts `insert` in the place of a text's characters from `from` up to `to`. */
export interface TextChange {
  from: number
  to: number
  insert: string
}

// Comparing can take as many steps as sentences times edits. Past these, all is one large change.
const mostEdits = 1000
const mostSteps = 20_000_000

/** Before a line break, or after the end of a sentence, which the number of a list's item is not. */
const boundary =
  /(?<![\r\n])(?=[\r\n])|(?<=[.!?؟]["'”’)]?)(?= )(?<!^ {0,8}\d{1,3}\.)|(?<=[。！？])/m

/** Each piece begins with the space before it, so that adding to the end changes no old piece. */
function sentencesOf(text: string): string[] {
  return text.split(boundary).filter(Boolean)
}

/** What turns `before` into `after`, in order, each change being of whole sentences or lines. */
export function changesBetween(before: string, after: string): TextChange[] {
  const [first, second] = [sentencesOf(before), sentencesOf(after)]
  const maxEditLength = Math.min(mostEdits, Math.ceil(mostSteps / (first.length + second.length)))
  const runs = diffArrays(first, second, { maxEditLength })
  if (!runs) return [{ from: 0, to: before.length, insert: after }]

  const changes: TextChange[] = []
  let at = 0
  let [removed, added]: [string[], string[]] = [[], []]
  const replace = (old: string, insert: string): void => {
    if (old !== insert) changes.push({ from: at, to: at + old.length, insert })
    at += old.length
  }
  const flush = (): void => {
    // As many new sentences as old ones are most likely each a change of its own.
    if (removed.length === added.length) removed.forEach((old, n) => replace(old, added[n]!))
    else replace(removed.join(''), added.join(''))
    ;[removed, added] = [[], []]
  }
  for (const run of runs) {
    if (run.removed) removed = removed.concat(run.value)
    else if (run.added) added = added.concat(run.value)
    else {
      flush()
      at += run.value.join('').length
    }
  }
  flush()
  return changes
}

/** The changes must not overlap. */
export function applyChanges(text: string, changes: readonly TextChange[]): string {
  let [result, at] = ['', 0]
  for (const { from, to, insert } of changes.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(at, from) + insert
    at = to
  }
  return result + text.slice(at)
}

function overlap(a: TextChange, b: TextChange): boolean {
  return a.from < b.to && b.from < a.to
}

export interface Merged {
  text: string
  /** With a `conflict`, both changed some sentence, and the text has `later`'s wording of it. */
  merge: 'clean' | 'conflict'
}

/** Joins two texts that were each made from `base`. */
export function mergeTexts(base: string, earlier: string, later: string): Merged {
  const kept = changesBetween(base, later)
  const isKept = ({ from, to, insert }: TextChange): boolean =>
    kept.some((other) => other.from === from && other.to === to && other.insert === insert)
  const others = changesBetween(base, earlier).filter((change) => !isKept(change))
  const fitting = others.filter((change) => !kept.some((other) => overlap(change, other)))
  return {
    text: applyChanges(base, [...fitting, ...kept]),
    merge: fitting.length === others.length ? 'clean' : 'conflict',
  }
}
