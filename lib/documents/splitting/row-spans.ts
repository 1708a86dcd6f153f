import type { Metadata } from '../document.ts'
import { pack, type Span, type SpanOptions, spansOf } from './text-spans.ts'

export interface RowSpan extends Span {
  metadata: { row_start: number; row_end: number }
}

/**
 * Cuts a table between its rows, or gives nothing if the document is not one. A table has a row
 * range in its metadata and a line for each row; any lines before those are its title.
 */
export function rowSpansOf(
  text: string,
  { row_start: first, row_end: last }: Metadata,
  options: SpanOptions,
): RowSpan[] | undefined {
  if (typeof first !== 'number' || typeof last !== 'number' || last <= first) return undefined
  const lines = text.split('\n')
  const titleLines = lines.length - (last - first + 1)
  if (titleLines < 0) return undefined

  const pieces: Span[] = []
  const rowStartingAt = new Map<number, number>()
  const rowEndingAt = new Map<number, number>()
  let offset = 0
  for (const [index, line] of lines.entries()) {
    const row = first + Math.max(0, index - titleLines)
    const parts = spansOf(line, { ...options, overlap: 0 })
    for (const part of parts) {
      // A row that had to be cut shares no chunk with other rows. A line break costs a token.
      const tokens = parts.length > 1 ? options.size : Math.min(options.size, part.tokens + 1)
      pieces.push({ start: offset + part.start, end: offset + part.end, tokens })
      rowStartingAt.set(offset + part.start, row)
      rowEndingAt.set(offset + part.end, row)
    }
    offset += line.length + 1
  }

  return pack(pieces, { size: options.size, overlap: 0 }).map((span) => ({
    ...span,
    metadata: {
      row_start: rowStartingAt.get(span.start) ?? first,
      row_end: rowEndingAt.get(span.end) ?? last,
    },
  }))
}
