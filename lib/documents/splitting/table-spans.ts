import { isDataRow } from '../tables/headers.ts'
import { pack, type Span, type SpanOptions, spansOf } from './text-spans.ts'

export interface HeadedSpan extends Span {
  /** The header of the table that it starts in, to be put before its text. */
  header?: string
}

interface TextTable {
  start: number
  /** Where its first row starts. */
  bodyStart: number
  end: number
}

const ruleLine = /^(?=.*\|)(?=.*-)[\s|:>-]+$/
const bar = /(?<!\\)\|/

/**
 * Cuts a text so that every piece of a table names its columns. A table that fits in a chunk is
 * never cut, and a longer one is cut between its rows.
 */
export function spansWithHeaders(text: string, options: SpanOptions): HeadedSpan[] {
  const plain = spansOf(text, options)
  if (plain.length < 2 || !text.includes('|')) return plain
  const tables = tablesIn(text)
  if (!tables.some(isCutBy(plain))) return plain

  const prose = (start: number, end: number): Span[] =>
    shifted(spansOf(text.slice(start, end), options), start)
  const stretches: HeadedSpan[][] = []
  let done = 0
  // Cutting at one table moves the cuts after it, so the other tables are set apart as well.
  for (const table of tables) {
    const before = prose(done, table.start)
    const rows = rowSpans(text, table, before.at(-1), options)
    if (rows[0]?.start === before.at(-1)?.start) before.pop()
    stretches.push(before, rows)
    done = table.end
  }
  return joinSmall(text, [...stretches, prose(done, text.length)].flat(), options)
}

/** Both are in the order of the text, so one pass finds the spans that start inside a table. */
function isCutBy(spans: Span[]): (table: TextTable) => boolean {
  let next = 0
  return ({ start, end }) => {
    while ((spans[next]?.start ?? Infinity) <= start) next += 1
    return (spans[next]?.start ?? Infinity) < end
  }
}

/** Markdown's tables, which have a rule under the header, and those that the renderer writes. */
function tablesIn(text: string): TextTable[] {
  const lines = text.split('\n')
  const offsets = [0]
  for (const line of lines) offsets.push((offsets.at(-1) ?? 0) + line.length + 1)
  const cellsOf = (index: number): string[] =>
    (lines[index] ?? '').split(bar).map((cell) => cell.trim())

  const tables: TextTable[] = []
  for (let top = 0; top < lines.length; top += 1) {
    const line = lines[top] ?? ''
    if (!line.includes('|')) continue
    const isRuled = ruleLine.test(lines[top + 1]?.slice(0, 5000) ?? '')
    if (!isRuled && (lines[top - 1]?.trim() || !/(^| )\|( |$)/.test(line))) continue
    const header = cellsOf(top)
    const body = top + (isRuled ? 2 : 1)
    let end = body
    while (
      isRuled
        ? lines[end]?.includes('|')
        : cellsOf(end).length === header.length && end < lines.length
    )
      end += 1
    const hasHeader =
      isRuled || (header.length > 1 && !isDataRow(header, cellsOf(body)) && !isRecord(header))
    const [start = 0, bodyStart = 0, after = 0] = [top, body, end].map((index) => offsets[index])
    if (hasHeader && end > body) tables.push({ start, bodyStart, end: after - 1 })
    top = end - 1
  }
  return tables
}

/** A row of a sheet, which names its columns itself. */
function isRecord(cells: string[]): boolean {
  return cells.every((cell) => cell.includes(': '))
}

/** `lead` is the text before the table. If it is short, such as a caption, it stays with it. */
function rowSpans(
  text: string,
  { start, bodyStart, end }: TextTable,
  lead: Span | undefined,
  options: SpanOptions,
): HeadedSpan[] {
  const header = text.slice(start, bodyStart)
  const headerTokens = options.countTokens(header)
  const size = options.size - headerTokens
  // A header that leaves no room for rows cannot be repeated.
  if (size < options.size / 5) return shifted(spansOf(text.slice(start, end), options), start)

  const pieces: Span[] = []
  let offset = bodyStart
  for (const line of text.slice(bodyStart, end).split('\n')) {
    const parts = shifted(spansOf(line, { ...options, size, overlap: 0 }), offset)
    // A row that had to be cut shares no chunk with other rows. A line break costs a token.
    for (const part of parts)
      pieces.push({ ...part, tokens: parts.length > 1 ? size : Math.min(size, part.tokens + 1) })
    offset += line.length + 1
  }
  const [first] = pieces
  const leadTokens = lead && lead.tokens + options.countTokens(text.slice(lead.end, start))
  const keepsLead = first && leadTokens && leadTokens + first.tokens <= size
  if (first)
    Object.assign(
      first,
      keepsLead ? { start: lead.start, tokens: first.tokens + leadTokens } : { start },
    )
  return pack(pieces, { size, overlap: 0 }).map((span, index) => ({
    ...span,
    tokens: span.tokens + headerTokens,
    header: index > 0 ? header : undefined,
  }))
}

/** Puts small tables and the text around them back together, as far as they fit. */
function joinSmall(
  text: string,
  spans: HeadedSpan[],
  { size, countTokens }: SpanOptions,
): HeadedSpan[] {
  const joined: HeadedSpan[] = []
  for (const span of spans) {
    const last = joined.at(-1)
    const isNext = last && !span.header && span.start >= last.end
    const tokens = isNext
      ? last.tokens + countTokens(text.slice(last.end, span.start)) + span.tokens
      : Infinity
    if (last && tokens <= size) Object.assign(last, { end: span.end, tokens })
    else joined.push(span)
  }
  return joined
}

function shifted(spans: Span[], by: number): Span[] {
  return spans.map((span) => ({ ...span, start: span.start + by, end: span.end + by }))
}
