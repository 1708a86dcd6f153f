import { isFiller } from './languages.ts'
import { textsOf } from './terms.ts'
import { fold, type Run } from './words.ts'

/** What stands between the parts of a code, as in `KX-4471/B`. */
const joiner = /^[-‐-―−_./:]$/
/** What stands inside a name, as in e-mail, O'Brien and AT&T. */
const hyphen = /^[-‐_'’&]$/
/** What stands between the groups of a telephone or an account number. */
const groupGap = /^(\)? |[-‐-–]| \()$/
const mostParts = 9
/** In digits: that of a telephone. */
const shortestNumber = 7

/** A unit or the letters of a code, when a space sets them apart from their number. */
const longestSpacedLetters = 4

const hasDigit = (text: string): boolean => /\p{Nd}/u.test(text)
const isNumber = (text: string): boolean => /^\p{Nd}+$/u.test(text)

const isJoined = ({ gap }: Run): boolean => joiner.test(gap) || hyphen.test(gap)

/** `kx4471b` gives `kx`, `4471` and `b`. */
export function piecesOf(word: string): string[] {
  return hasDigit(word) ? (word.match(/\p{Nd}+|\P{Nd}+/gu) ?? []) : [word]
}

interface JoinedForm {
  form: string
  /** How many it was joined from if it is a whole code, and else 0. */
  parts: number
}

/**
 * People write one code in many ways, so each is also reduced to forms without separators: the
 * whole, and each number with the letters beside it. `KX-4471-B`, `KX4471B` and `KX 4471 B` all
 * give `kx4471` and `4471b`. A form that is a word of the text already is left out.
 */
export function joinedFormsOf(runs: readonly Run[]): JoinedForm[] {
  const forms = new Map([...pairsOf(runs)].map((pair) => [pair, 0]))
  for (const parts of [...wholesOf(runs), ...groupedOf(runs), ...thousandsOf(runs)])
    forms.set(parts.join(''), parts.length)
  for (const { text } of runs) forms.delete(text)
  return [...forms].map(([form, parts]) => ({ form: fold(form), parts }))
}

function* wholesOf(runs: readonly Run[]): Generator<string[]> {
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    if (runs[start]!.kind !== 'word') continue
    while (runs[end]?.kind === 'word' && isJoined(runs[end]!)) end++
    if (end - start < 2 || end - start > mostParts) continue
    const parts = runs.slice(start, end)
    const whole = textsOf(parts).join('')
    const areInitials = parts.every(({ text }) => /^\p{L}$/u.test(text))
    const isHyphenated = areInitials || parts.slice(1).every(({ gap }) => hyphen.test(gap))
    // 3.5 and 3-5 are not 35, but a telephone number is the same without its hyphens.
    if (
      isNumber(whole)
        ? isHyphenated && whole.length >= shortestNumber
        : isHyphenated || hasDigit(whole)
    ) {
      yield textsOf(parts)
    }
  }
}

/** A long number in groups, also without the first, which may be a country's, and with its letters. */
function* groupedOf(runs: readonly Run[]): Generator<string[]> {
  const isGroup = (run?: Run): boolean =>
    run !== undefined && run.text.length <= 8 && hasDigit(run.text)
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    if (!isGroup(runs[start])) continue
    while (isGroup(runs[end]) && groupGap.test(runs[end]!.gap)) end++
    if (end - start < 2 || end - start > mostParts) continue
    const letters = runs[start - 1]?.text ?? ''
    const hasLetters =
      runs[start]!.gap === ' ' && letters.length <= longestSpacedLetters && !isFiller(letters)
    const groups = textsOf(runs.slice(start, end))
    const forms = [
      groups,
      groups.length > 3 ? groups.slice(1) : [],
      hasLetters ? [letters, ...groups] : [],
    ]
    yield* forms.filter((form) => form.join('').length >= shortestNumber)
  }
}

/** 1,200 and 1.200 give 1200. */
function* thousandsOf(runs: readonly Run[]): Generator<string[]> {
  const isThousands = (run?: Run): boolean => /^[,.'’]\d{3}$/.test(`${run?.gap}${run?.text}`)
  for (let start = 0, end = 1; start < runs.length; start = end++) {
    if (!/^[1-9]\d{0,2}$/.test(runs[start]!.text)) continue
    while (isThousands(runs[end]) && runs[end]!.gap === runs[start + 1]!.gap) end++
    if (end - start > 1) yield textsOf(runs.slice(start, end))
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
