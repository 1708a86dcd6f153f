import { FlowhostError } from '../../core/error.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { TextNode, type TextNodeInit } from '../document.ts'
import { nodeOf, passageOf } from './passages.ts'
import { rowSpansOf } from './row-spans.ts'
import { spansWithHeaders } from './table-spans.ts'
import type { SpanOptions } from './text-spans.ts'

const defaultChunkSize = 512

export interface SentenceSplitterOptions {
  /** The most tokens in a chunk's text. Default: 512. */
  chunkSize?: number
  /** The most tokens that a chunk repeats from the one before. Default: a tenth of the size. */
  chunkOverlap?: number
  /** Counts tokens exactly. Without it they are estimated, on the high side. */
  tokenizer?: { encode(text: string): ArrayLike<number> }
}

/**
 * Cuts text between sentences where it can, and tables between rows. Every chunk is a verbatim
 * part of its document, except that one which starts inside a table repeats the header first.
 */
export class SentenceSplitter {
  readonly chunkSize: number
  readonly chunkOverlap: number
  readonly #options: SpanOptions

  constructor(options: SentenceSplitterOptions = {}) {
    const { chunkSize = defaultChunkSize, tokenizer } = options
    const { chunkOverlap = Math.floor(chunkSize / 10) } = options
    if (!Number.isInteger(chunkSize) || chunkSize < 1) {
      throw new FlowhostError('invalid_option', 'chunkSize must be a whole number above 0.')
    }
    if (!Number.isInteger(chunkOverlap) || chunkOverlap < 0 || chunkOverlap >= chunkSize) {
      throw new FlowhostError(
        'invalid_option',
        `chunkOverlap must be a whole number from 0 to below chunkSize (${chunkSize}).`,
      )
    }
    this.chunkSize = chunkSize
    this.chunkOverlap = chunkOverlap
    this.#options = {
      size: chunkSize,
      overlap: chunkOverlap,
      countTokens: tokenizer ? (text) => tokenizer.encode(text).length : estimateTokens,
    }
  }

  splitText(text: string): string[] {
    const source = text.toWellFormed()
    return spansWithHeaders(source, this.#options).map((span) => passageOf(source, span).text)
  }

  /** Nodes inherit their document's metadata. The same document always gives the same ids. */
  getNodesFromDocuments(documents: readonly TextNodeInit[]): TextNode[] {
    return documents.flatMap((document) => this.#nodesOf(new TextNode(document)))
  }

  #nodesOf(document: TextNode): TextNode[] {
    const source = document.text.toWellFormed()
    const spans =
      rowSpansOf(source, document.metadata, this.#options) ??
      spansWithHeaders(source, this.#options)
    return spans.map((span) => nodeOf(document, passageOf(source, span)))
  }
}
