// Models are asked for `[citation:id]`. They also write `【citation:id】`, `[Citation: id]`,
// `[citation:a, citation:b]`, `[citation:a,b]`, `[[citation:id]]`, `(citation: id)` and more.

export interface Citation {
  /** The marker as it was written. */
  text: string
  /** What it may name. An id may hold a comma, so `a,b` is listed beside `a` and `b`. */
  ids: string[]
  /** Stands in its place if no id is a source: nothing, or the text if it may be prose. */
  fallback: string
}

const keyword = 'citations? ?[:：]'
const brackets = String.raw`[[【［(（]`
const maxLength = 1000

/** Where a marker may begin. A backslash is Markdown's escape. */
export const citationStart = new RegExp(String.raw`\\?${brackets}`, 'g')

// A pair of 【】 is common in Japanese file names, which may be ids.
const inSquare = String.raw`(?:[^\n[\]【】［］]|【[^\n[\]【】:：]{0,50}(?:】|$))`
const inRound = String.raw`[^\n[\]【】［］()（）]`
const forms = [
  {
    open: String.raw`\[\[`,
    inside: inSquare,
    close: String.raw`\]\]`,
    halfClosed: String.raw`\]?`,
  },
  { open: String.raw`\\?[[【［][\^ ]?`, inside: inSquare, close: String.raw`[\]】］]` },
  { open: '[(（]', inside: inRound, close: '[)）]', mayBeProse: true },
].map(({ open, inside, close, halfClosed = '', mayBeProse = false }) => {
  const body = `${keyword}(${inside}{0,${maxLength}})`
  const startOfKeyword = [...'citations'].reduceRight((rest, letter) => `(?:${letter}${rest})?`, '')
  return {
    whole: new RegExp(`${open}${body}${close}`, 'iy'),
    unfinished: new RegExp(`${open}(?:${startOfKeyword} ?|${body}${halfClosed})$`, 'iy'),
    mayBeProse,
  }
})

const separator = new RegExp(`[,;，；、]| and |${keyword}`, 'i')

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

/** Drops Markdown's escapes, quotes, and the lines that some models add, as in `id†L3-L5`. */
function bareId(written: string): string {
  const unescaped = written.replace(/\\(?![a-z\d])/gi, '').replace(/†.*/, '')
  return unescaped.trim().replace(/^[<"']|[>"']$/g, '')
}

/** The marker that begins at `index`, if one does. */
export function citationAt(text: string, index: number): Citation | undefined {
  for (const { whole, mayBeProse } of forms) {
    const [marker, body = ''] = matchAt(whole, text, index) ?? []
    if (!marker) continue
    const listed = body.split(separator).map(bareId).filter(Boolean)
    if (listed[0] === undefined) return undefined
    const fallback = mayBeProse || /\s/.test(listed[0]) ? marker : ''
    return { text: marker, ids: [...new Set([body.trim(), ...listed])], fallback }
  }
  return undefined
}

/** Whether what stands from `index` to the end of `text` could still grow into a marker. */
export function isUnfinishedCitation(text: string, index: number): boolean {
  return forms.some(({ unfinished }) => matchAt(unfinished, text, index))
}

/** `text` as its markers and what lies between them. It knows nothing of Markdown's code. */
export function splitCitations(text: string): (string | Citation)[] {
  const pieces: (string | Citation)[] = []
  let end = 0
  for (const { index } of text.matchAll(citationStart)) {
    const citation = index >= end && citationAt(text, index)
    if (!citation) continue
    pieces.push(text.slice(end, index), citation)
    end = index + citation.text.length
  }
  return [...pieces, text.slice(end)]
}

/** `text` for a reader that has no sources, such as a search or a title. */
export function withoutCitations(text: string): string {
  return splitCitations(text).reduce<string>((before, piece) => {
    if (typeof piece === 'string') return before + piece
    return piece.fallback ? before + piece.fallback : before.replace(/ $/, '')
  }, '')
}

/** Hides a marker whose end has not arrived yet. */
export function withoutPartialCitation(text: string): string {
  const tailStart = Math.max(0, text.length - 2 * maxLength)
  for (const { index } of text.slice(tailStart).matchAll(citationStart)) {
    if (isUnfinishedCitation(text, tailStart + index)) return text.slice(0, tailStart + index)
  }
  return text
}

const markerOpening = new RegExp(String.raw`(?<=${brackets}[\^ ]?)(?=${keyword})`, 'gi')

/** Makes the markers in a document's text harmless, with a character that has no width. */
export function defuseCitations(text: string): string {
  return text.replace(markerOpening, '\u2060')
}
