const words = new Intl.Segmenter(undefined, { granularity: 'word' })

/** After a line, or after a sentence that does not merely number a list item. */
const boundary = /(?<=\n|[^\d\s][.!?] |[。！？])/

/** Comparing only the start of each word matches most inflections, in any language. */
function stemsOf(text: string): Set<string> {
  const segments = [...words.segment(text.normalize('NFKC').toLowerCase())]
  return new Set(
    segments.filter((word) => word.isWordLike).map(({ segment }) => segment.slice(0, 5)),
  )
}

/** Where the query's words are densest. A word counts for less the more pieces hold it. */
function bestPiece(pieces: readonly string[], query: string): number {
  const stems = pieces.map(stemsOf)
  const weights = [...stemsOf(query)].map((stem) => {
    const holders = stems.filter((held) => held.has(stem)).length
    return { stem, weight: Math.log(1 + pieces.length / Math.max(1, holders)) }
  })
  const scores = stems.map((held) =>
    weights.reduce((sum, { stem, weight }) => sum + (held.has(stem) ? weight : 0), 0),
  )
  return scores.indexOf(Math.max(...scores))
}

/** The whole lines or sentences of `text` around its best match, in about `maxLength` characters. */
export function excerpt(
  text: string,
  query: string,
  maxLength: number,
  by: 'line' | 'sentence',
): string {
  if (text.length <= maxLength) return text
  const pieces = text.split(by === 'line' ? /(?<=\n)/ : boundary)
  let start = bestPiece(pieces, query)
  let end = start + 1
  const fits = (from: number, to: number): boolean =>
    from >= 0 && to <= pieces.length && pieces.slice(from, to).join('').length <= maxLength

  // What comes before the match's own paragraph would only bury it.
  const mayGoBack = (): boolean => fits(start - 1, end) && pieces[start - 1]?.trim() !== ''

  while (fits(start, end + 1) || mayGoBack()) {
    if (fits(start, end + 1)) end += 1
    if (mayGoBack()) start -= 1
  }
  const kept = pieces.slice(start, end).join('').trim()
  return `${start > 0 ? '… ' : ''}${kept}${end < pieces.length ? ' …' : ''}`
}
