import { uuidOf } from '../../core/uuid-of.ts'
import { type Metadata, TextNode, type TextNodeInit } from '../document.ts'
import { type HeadedSpan, spansWithHeaders } from './table-spans.ts'
import type { SpanOptions } from './text-spans.ts'

/** A chunk's text, and where in its document it lies. */
export interface Passage {
  text: string
  start: number
  end: number
  /** What it adds to its document's. */
  metadata?: Metadata
}

export function passageOf(
  source: string,
  { header = '', start, end, metadata }: HeadedSpan & Pick<Passage, 'metadata'>,
): Passage {
  return { text: header + source.slice(start, end), start, end, metadata }
}

export function nodeOf(document: TextNodeInit, { text, start, end, metadata }: Passage): TextNode {
  return new TextNode({
    ...document,
    id_: uuidOf(JSON.stringify([document.id_, start, text])),
    text,
    metadata: { ...document.metadata, ...metadata },
    sourceId: document.sourceId ?? document.id_,
    startCharIdx: start,
    endCharIdx: end,
  })
}

/** The last spans of a window may change with what follows, so they are cut again with that. */
const unsettledSpans = 3

/**
 * Cuts a text that comes in pieces, and holds only a window of it. As in a document, its opening
 * line ends and closing spaces are left out. A text that fits in one window is cut exactly as a
 * whole one is. In a longer one, a cut at the start of a window may fall a sentence or a row apart.
 */
export function* passagesOfLong(
  pieces: Iterable<string>,
  options: SpanOptions,
  windowLength = 500_000,
): Generator<Passage> {
  /** The window: the header of the table that it starts in, if any, and the text from `offset` on. */
  let [header, text, offset] = ['', '', 0]
  let fullAt = windowLength

  function* passagesAt(spans: HeadedSpan[]): Generator<Passage> {
    const window = header + text
    for (const span of spans) {
      const { text, start, end } = passageOf(window, span)
      const inDocument = (index: number): number => offset + Math.max(0, index - header.length)
      if (end > header.length) yield { text, start: inDocument(start), end: inDocument(end) }
    }
  }

  for (const piece of pieces) {
    text += (offset === 0 && text === '' ? piece.replace(/^\n+/, '') : piece).toWellFormed()
    if (text.length < fullAt) continue
    const spans = spansWithHeaders(header + text, options)
    const next = spans.at(-unsettledSpans)
    if (next && next.start > header.length) {
      yield* passagesAt(spans.slice(0, -unsettledSpans))
      const done = next.start - header.length
      ;[header, text, offset] = [next.header ?? '', text.slice(done), offset + done]
    }
    // A window that is nearly all spaces gives nothing, and must not be cut again with each piece.
    fullAt = Math.max(windowLength, 2 * text.length)
  }
  text = text.trimEnd()
  yield* passagesAt(spansWithHeaders(header + text, options))
}
