import type { Run } from '../../../blocks.ts'

export const rightToLeft = /[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/

type Kind = 'R' | 'L' | 'digit' | 'separator' | 'unit' | 'other'

const letters: Record<Kind, string> = {
  R: 'R',
  L: 'L',
  digit: '9',
  separator: '.',
  unit: '%',
  other: ' ',
}
/** Latin words with whatever is between them, or a number: both read from the left. */
const fromTheLeft = /9*L(?:[^R]*[L9])?|9(?:\.?9)*%?/g
const fromTheRight = /R(?:[^L]*R)?/g
const brackets = ['()', '[]', '{}', '«»']

export function isRightToLeft(texts: string[]): boolean {
  const text = texts.join('')
  if (!rightToLeft.test(text)) return false
  const all = text.match(/\p{L}/gu) ?? []
  return all.filter((letter) => rightToLeft.test(letter)).length * 3 >= all.length
}

/** Takes the pieces of a line as they stand from the left, and gives them as they are read. */
export function inReadingOrder(pieces: Run[][]): Run[] {
  const runs = ([] as Run[]).concat(...pieces)
  return runs.some(({ text }) => rightToLeft.test(text)) ? reordered(pieces).flat() : runs
}

function reordered(pieces: Run[][]): Run[][] {
  const texts = pieces.map((runs) => runs.map(({ text }) => text).join(''))
  const kinds = texts.map((text) => letters[kindOf(text)]).join('')
  const reversed = (start: number, end: number): Run[][] =>
    withBracketsFacing(
      inStretches(kinds.slice(start, end), fromTheLeft, (from, to, isMatch) => {
        const stretch = pieces.slice(start + from, start + to)
        return isMatch ? stretch : stretch.reverse()
      })
        .reverse()
        .flat(),
    )

  if (isRightToLeft(texts)) return reversed(0, pieces.length)
  return inStretches(kinds, fromTheRight, (from, to, isMatch) =>
    isMatch ? reversed(from, to) : pieces.slice(from, to),
  ).flat()
}

function kindOf(text: string): Kind {
  if (rightToLeft.test(text)) return 'R'
  if (/\p{L}/u.test(text)) return 'L'
  if (/\p{Nd}/u.test(text)) return 'digit'
  return /^[.,:/٫٬-]$/.test(text) ? 'separator' : /^[%°]$/.test(text) ? 'unit' : 'other'
}

/** Cuts `kinds` into the matches of `pattern` and what is between them. */
function inStretches<T>(
  kinds: string,
  pattern: RegExp,
  take: (from: number, to: number, isMatch: boolean) => T,
): T[] {
  const stretches: T[] = []
  let done = 0
  for (const { index, 0: match } of kinds.matchAll(pattern)) {
    stretches.push(take(done, index, false), take(index, (done = index + match.length), true))
  }
  return [...stretches, take(done, kinds.length, false)]
}

/** Writers name a mirrored bracket by its shape or by its meaning. The spaces around it tell. */
function withBracketsFacing(pieces: Run[][]): Run[][] {
  const isWord = (runs?: Run[]): boolean => /[\p{L}\p{N}]/u.test(runs?.[0]?.text ?? '')
  return pieces.map((runs, at) => {
    const [run] = runs
    const pair = run?.text.length === 1 && brackets.find((both) => both.includes(run.text))
    const opens = isWord(pieces[at + 1])
    if (!run || !pair || (opens && isWord(pieces[at - 1]))) return runs
    return [{ ...run, text: pair.charAt(opens ? 0 : 1) }]
  })
}
