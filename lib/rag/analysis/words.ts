import { withToneFirst } from './spellings.ts'

/** Each character carries meaning, or (in Korean) particles are joined to their words. */
const ideographic = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}`
/** Alphabets that are written without spaces. */
const unspaced = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`

const runs = new RegExp(
  [
    String.raw`([[${ideographic}]&&[\p{L}\p{N}]]+)`,
    String.raw`([[${unspaced}]&&[\p{L}\p{M}]]{1,200})`,
    String.raw`[[\p{L}\p{M}\p{N}]--[${ideographic}[[${unspaced}]--\p{N}]]]{1,200}`,
  ].join('|'),
  'gv',
)

/** Soft hyphens, joiners and direction marks, and Arabic's stretching stroke. */
const invisibles = /[\u00ad\u200c-\u200f\u2060\ufeff\u0640]/g

/** Arabic and Hebrew are mostly written without these. */
const vowelMarks = /[\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]/g

/** Normalising would join these to the number before them, and turn 10⁶ into 106. */
const raisedOrFraction = /(?<=\d)(?=[²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞])/g

export interface Run {
  kind: 'word' | 'ideographs' | 'unspaced'
  text: string
  /** With its vowel marks too. */
  exact: string
  /** What stands between the run before and this one. */
  gap: string
}

/** Cuts text into lower-case words, and into whole runs where a script does not mark words. */
export function runsOf(text: string): Run[] {
  const normal = text
    .replace(raisedOrFraction, '^')
    .normalize('NFKC')
    .replace(invisibles, '')
    .replaceAll('İ', 'i')
    .replace(/(?<=\p{L})['’]s\b/gu, '')
    .toLowerCase()
  let end = 0
  return Array.from(normal.matchAll(runs), (match): Run => {
    const [exact, ideographs, unspaced] = match
    const gap = normal.slice(end, match.index)
    end = match.index + exact.length
    const kind = ideographs ? 'ideographs' : unspaced ? 'unspaced' : 'word'
    return { kind, text: exact.replace(vowelMarks, ''), exact: withToneFirst(exact), gap }
  }).filter((run) => run.text)
}

const sameLetters: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  ى: 'ي',
  ی: 'ي',
  ک: 'ك',
  ة: 'ه',
}

/** Removes the differences that people leave out when they type: accents and letter variants. */
export function fold(word: string): string {
  if (/^[a-z0-9]*$/.test(word)) return word
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f\u0653-\u0655\u093c]/g, '')
    .replace(/[ßæœøłđıςىیکة]/g, (letter) => sameLetters[letter] ?? letter)
    .replace(/[٠-٩۰-۹๐-๙]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) % 16) - 6))
}

/** A run's characters, each with the marks that sit on it. */
export function charactersOf(run: string): string[] {
  return run.match(/\P{M}\p{M}*/gu) ?? []
}

/** Overlapping pairs of characters. */
export function bigramsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character)
}

let segmenter: Intl.Segmenter | undefined

/** The words of an unspaced run, by the dictionaries that come with Node. */
export function dictionaryWordsOf(run: string): string[] {
  segmenter ??= new Intl.Segmenter('th', { granularity: 'word' })
  return Array.from(segmenter.segment(run), ({ segment }) => segment)
}

/** Text as a list of folded words, with no stemming: what a `text_match` filter compares. */
export function plainWordsOf(text: string): string[] {
  return runsOf(text).flatMap((run) =>
    run.kind === 'word' ? fold(run.text) : charactersOf(run.text),
  )
}
