export interface Formula {
  /** With its delimiters. */
  source: string
  /** False if its end has not arrived, or never will. */
  isClosed: boolean
}

/** Where in the text a formula would begin. */
interface Place {
  startsLine: boolean
  /** In a table, a formula ends with its row. */
  isInTable: boolean
}

const environments = 'equation|align(?:ed|at)?|gather(?:ed)?|cases|array|[pbBvV]?matrix'

/** What may open a formula. */
export const formulaStart = new RegExp(String.raw`\$+|\\[[(]|\\begin\{(?:${environments})\*?\}`)

const maxLength = 10_000
const closings: Record<string, string> = { $: '$', $$: '$$', '\\(': '\\)', '\\[': '\\]' }
const blankLine = /\n[ \t>]*\n/

/** What only TeX writes, and what any formula does. */
const texSign = /\\[a-z]|[\^_{]/i
const mathsSign = /\\[a-z]|[\^\p{Sm}]|(?<!\\)_/iu
const cjk = /[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]/
/** A word of a sentence, as opposed to `dx` or `sin`. */
const word =
  /(?:^|\s)(?!(?:sin|cos|tan|log|exp|max|min|mod|lim|det)\s)(?:\p{L}{3,}|a[nst]|by|i[fns]|o[fnr]|to|vs)[,.:;]?\s/iu

/** The TeX between the delimiters. An environment is its own delimiter. */
export function texOf(source: string): string {
  if (source.startsWith('\\begin')) return source
  const length = /^\$(?!\$)/.test(source) ? 1 : 2
  return source.slice(length, -length).trim()
}

/** The formula that `opening` begins at `index`, unless it is a price, an escape or the like. */
export function formulaAt(
  text: string,
  index: number,
  opening: string,
  { startsLine, isInTable }: Place,
): Formula | undefined {
  const isEnvironment = opening.startsWith('\\begin')
  const closing = isEnvironment ? opening.replace('begin', 'end') : closings[opening]
  if (!closing || (isEnvironment && !startsLine)) return undefined

  const start = index + opening.length
  const isOneLine = opening === '$' || isInTable
  const { inside, isClosed } = readUntil(text, start, opening, closing, isOneLine)
  const crossesParagraphs = blankLine.test(inside)
  if (isClosed && (!crossesParagraphs || (startsLine && !hasProse(inside)))) {
    const source = opening + inside + closing
    const before = text.slice(Math.max(0, index - 2), index)
    const after = text.slice(index + source.length, index + source.length + 3)
    const isMaths =
      opening === '$'
        ? isDollarMaths(inside, before, after)
        : isDelimitedMaths(opening, inside, after, startsLine)
    return isMaths ? { source, isClosed } : undefined
  }
  // Half a formula is kept from Markdown too, which would make a list of `- 20`.
  const isStillComing = startsLine && start + inside.length >= text.length && !hasProse(inside)
  const begun = isStillComing ? inside : (inside.split(blankLine)[0] ?? '')
  const mayDisplay = opening !== '$' && opening !== '\\('
  const isBegun = mayDisplay && (startsLine ? mathsSign : texSign).test(begun)
  if (!isBegun || hasProse(begun)) return undefined
  return { source: (opening + begun).trimEnd(), isClosed: false }
}

/** Reads up to `closing`, or else up to what no formula reaches past. */
function readUntil(
  text: string,
  start: number,
  opening: string,
  closing: string,
  isOneLine: boolean,
): { inside: string; isClosed: boolean } {
  const limit = Math.min(text.length, start + maxLength)
  let end = start
  for (; end < limit; end += text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1) {
    if (text.startsWith(closing, end)) return { inside: text.slice(start, end), isClosed: true }
    if (text.startsWith(opening, end) || text[end] === '`') break
    if (text[end] === '\n' && (isOneLine || text.startsWith('~~~', end + 1))) break
  }
  const inside = text.slice(start, end)
  return { inside: text[end] === '`' ? inside.replace(/\n.*$/, '') : inside, isClosed: false }
}

function withoutText(tex: string): string {
  return tex.replace(/\\[a-z]+(?:\{[^{}]*\})?/gi, '\\x')
}

/** Whether some line is a sentence. A single word may be a variable. */
function hasProse(tex: string): boolean {
  return /(?<![\p{L}\\])(?:\p{L}{2,20},? ){3}\p{L}|。/u.test(withoutText(tex))
}

function isDelimitedMaths(
  opening: string,
  tex: string,
  after: string,
  startsLine: boolean,
): boolean {
  if (tex.trim() === '') return false
  if (opening === '$$') {
    // `$$` and `$$$` also rate restaurants.
    if (after.startsWith('$') || /^\s*[),.]\s/.test(tex)) return texSign.test(tex)
    const endsAmidAnotherLine = tex.includes('\n') && !/\n[ \t>]*$/.test(tex)
    return startsLine || mathsSign.test(tex) || !(endsAmidAnotherLine || word.test(tex))
  }
  if (opening !== '\\[' || mathsSign.test(tex)) return true
  // `\[1\]` and `\[sic\]` are how Markdown escapes brackets.
  if (/^\s[^]*\s$/.test(tex)) return !hasProse(tex)
  return startsLine && /^(?:\n|$)/.test(after) && /[-*/(!]/.test(tex) && !/\p{L}{4}/u.test(tex)
}

/** A dollar is more often money or a variable of the shell, so these need the most evidence. */
function isDollarMaths(tex: string, before: string, after: string): boolean {
  if (/^\s|\s$/.test(tex)) {
    const isPadded =
      /^ \S(?:.*\S)? $/.test(tex) && !/[\w$]$|\d $/.test(before) && !/^\w/.test(after)
    return isPadded && /\\[a-z]|[\^_=<>]|^ [a-z] $/i.test(tex) && !word.test(withoutText(tex))
  }
  // As in H$_2$O and 5 $\mu$m.
  if (/^(?:\\[a-z]{2}|[\^_][\d{\\+-])/i.test(tex) && !/[\\/]$/.test(tex)) return true
  // A word against a dollar makes it US$ or $HOME, unless it is the ending of $n$th.
  if (/\w$/.test(before) || /^(?!(?:th|st|nd|rd|s)\b)[\w${]/.test(after)) return false
  // No formula begins as in ($) or ${a}, or ends as in $3-$5 or **$3** or **$5**.
  if (/^[),.]|^\{\w+\}|[^\^_][(*~/-]$/.test(tex)) return false
  return !/^\d/.test(tex) || texSign.test(tex) || !isPrice(tex)
}

/** What lies between the dollars of `$5 or 6$`, or of `$5,$` while the next price is on its way. */
function isPrice(text: string): boolean {
  const isTwoAmounts =
    /^[\d.,]+(?: \p{L}+ |[-–~]| [–~] )[\d.,]+$/u.test(text) && !/^\d-\d$/.test(text)
  return isTwoAmounts || word.test(text) || cjk.test(text) || /[,;:+=–—[]$|\([A-Z]+$/.test(text)
}
