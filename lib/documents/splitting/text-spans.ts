/** A stretch of a text, from `start` up to `end`, with its size in tokens. */
export interface Span {
  start: number
  end: number
  tokens: number
}

export interface SpanOptions {
  size: number
  overlap: number
  countTokens: (text: string) => number
}

/**
 * Where a text may be cut, best first. The cut falls after the match. Each pattern looks at a
 * bounded stretch around a position, or consumes what it looks at, so a scan is linear.
 */
const boundaries = [
  // Sentences and paragraphs. A full stop after an initial or a title ends nothing.
  /(?:\.(?<!(?:\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|No|Fig|vs|e\.g|i\.e)|^\d{1,3})\.)|[!?…؟۔।])["'”’»)\]]{0,3}\s+(?![\s\p{Ll}])|[。！？．][」』”’）]{0,3}\s*|\n[ \t\r]{0,80}\n\s*/gmu,
  /\n\s*/g,
  /[.!?]\s+/g,
  /[,;:،]\s+|[、，；：]/g,
  /\s+/g,
]

/** No token is nearly this long, so a longer stretch is known to be too large without counting. */
const maxCharactersPerToken = 16
const graphemes = new Intl.Segmenter(undefined, { granularity: 'grapheme' })

/** Cuts `text` into spans of at most `size` tokens, at the best boundaries that allow it. */
export function spansOf(text: string, options: SpanOptions): Span[] {
  const pieces: Span[] = []

  const divide = (start: number, end: number, level: number): void => {
    const piece = text.slice(start, end)
    const isShort = piece.length <= options.size * maxCharactersPerToken
    const tokens = isShort ? options.countTokens(piece) : Infinity
    if (tokens <= options.size || level > boundaries.length + 1) {
      pieces.push({ start, end, tokens })
      return
    }
    let from = start
    for (const cut of cutsOf(piece, level)) {
      if (start + cut >= end) break
      divide(from, start + cut, level + 1)
      from = start + cut
    }
    divide(from, end, level + 1)
  }

  divide(0, text.length, 0)
  return pack(pieces, options)
    .map((span) => trimmed(text, span))
    .filter((span, index, all) => span.start < span.end && span.end > (all[index - 1]?.end ?? 0))
}

function* cutsOf(text: string, level: number): Generator<number> {
  const boundary = boundaries[level]
  if (boundary) {
    for (const match of text.matchAll(boundary)) yield match.index + match[0].length
  } else if (level === boundaries.length) {
    yield* graphemeCuts(text)
  } else {
    for (const match of text.matchAll(/./gsu)) yield match.index + match[0].length
  }
}

/** The segmenter slows down quadratically on a long string, so it is given small windows. */
function* graphemeCuts(text: string): Generator<number> {
  const window = 128
  for (let start = 0; start < text.length;) {
    const splitsPair = (text.codePointAt(start + window - 1) ?? 0) > 0xffff
    const end = Math.min(text.length, start + window + (splitsPair ? 1 : 0))
    const cuts = graphemeStarts(text.slice(start, end)).map((index) => start + index)
    if (cuts.length === 1) cuts.push(end)
    yield* cuts.slice(1)
    start = cuts.at(-1) ?? end
  }
}

function graphemeStarts(text: string): number[] {
  if (/^[ -~\u4e00-\u9fff]*$/.test(text)) return [...Array(text.length).keys()]
  return Array.from(graphemes.segment(text), ({ index }) => index)
}

/** Joins neighbouring pieces up to the size. Each span starts with the last pieces before it. */
export function pack(pieces: Span[], { size, overlap }: Omit<SpanOptions, 'countTokens'>): Span[] {
  const spans: Span[] = []
  let open: Span[] = []
  let tokens = 0
  const close = (): void => {
    const [first, last] = [open[0], open.at(-1)]
    if (first && last) spans.push({ start: first.start, end: last.end, tokens })
  }

  for (const piece of pieces) {
    if (tokens + piece.tokens > size) {
      close()
      const room = Math.min(overlap, size - piece.tokens)
      let dropped = 0
      for (const old of open) {
        if (tokens <= room) break
        tokens -= old.tokens
        dropped += 1
      }
      open = open.slice(dropped)
    }
    open.push(piece)
    tokens += piece.tokens
  }
  close()
  return spans
}

function trimmed(text: string, span: Span): Span {
  const rest = text.slice(span.start, span.end).trimStart()
  const start = span.end - rest.length
  return { ...span, start, end: start + rest.trimEnd().length }
}
