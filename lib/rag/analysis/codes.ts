import { isFiller } from './languages.ts'
import { fold, type Run } from './words.ts'

/** What stands between the parts of a code, as in `KX-4471/B`. */
const joiner = /^[-‐-―−_./:]$/
const hyphen = /^[-‐_]$/
const mostParts = 8

/** A unit or the letters of a code, when a space sets them apart from their number. */
const longestSpacedLetters = 4

const hasDigit = (text: string): boolean => /\p{Nd}/u.test(text)
const isNumber = (text: string): boolean => /^\p{Nd}+$/u.test(text)

/** `kx4471b` gives `kx`, `4471` and `b`. */
export function piecesOf(word: string): string[] {
  return hasDigit(word) ? (word.match(/\p{Nd}+|\P{Nd}+/gu) ?? []) : [word]
}

/**
 * People write one code in many ways, so each is also reduced to forms without separators: the
 * whole, and each number with the letters beside it. `KX-4471-B`, `KX4471B` and `KX 4471 B` all
 * give `kx4471` and `4471b`. A form that is a word of the text already is left out.
 */
export function joinedFormsOf(runs: readonly Run[]): { form: string; isWhole: boolean }[] {
  const wholes = new Set(wholesOf(runs))
  const forms = new Set([...wholes, ...pairsOf(runs)])
  for (const { text } of runs) forms.delete(text)
  return [...forms].map((form) => ({ form: fold(form), isWhole: wholes.has(form) }))
}

function* wholesOf(runs: readonly Run[]): Generator<string> {
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    if (runs[start]!.kind !== 'word') continue
    while (runs[end]?.kind === 'word' && joiner.test(runs[end]!.gap)) end++
    if (end - start < 2 || end - start > mostParts) continue
    const parts = runs.slice(start, end)
    const whole = parts.map(({ text }) => text).join('')
    const isHyphenated = parts.slice(1).every(({ gap }) => hyphen.test(gap))
    // 3.5 and 3-5 are not 35, but a telephone number is the same without its hyphens.
    if (isNumber(whole) ? isHyphenated && whole.length >= 7 : isHyphenated || hasDigit(whole)) {
      yield whole
    }
  }
}

function* pairsOf(runs: readonly Run[]): Generator<string> {
  let previous: string | undefined
  for (const { kind, text, gap } of runs) {
    for (const [index, piece] of piecesOf(text).entries()) {
      if (previous && kind === 'word' && isNumber(previous) !== isNumber(piece)) {
        const letters = isNumber(piece) ? previous : piece
        const isSpaced = gap === ' ' && letters.length <= longestSpacedLetters && !isFiller(letters)
        if (index > 0 || joiner.test(gap) || isSpaced) yield previous + piece
      }
      previous = kind === 'word' ? piece : undefined
    }
  }
}
