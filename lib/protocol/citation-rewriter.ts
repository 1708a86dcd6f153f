import { type Citation, citationAt, citationStart, isUnfinishedCitation } from './citation.ts'
import { CodeTracker } from './code-tracker.ts'

/** What replaces a marker. With `undefined`, the text is held back for a later call. */
export type RewriteCitation = (citation: Citation) => string | undefined

/** Rewrites the markers outside code in one Markdown text, wherever its deltas are cut. */
export class CitationRewriter {
  readonly #rewrite: RewriteCitation
  readonly #code = new CodeTracker()
  #held = ''

  constructor(rewrite: RewriteCitation) {
    this.#rewrite = rewrite
  }

  get isHolding(): boolean {
    return this.#held !== ''
  }

  /** Gives the text that can no longer change. */
  write(delta: string): string {
    this.#held += delta
    return this.#release(false)
  }

  /** Like `write` at the end of the text, where the start of a marker is only text. */
  end(): string {
    return this.#release(true)
  }

  #release(isEnd: boolean): string {
    let text = ''
    while (this.#held) {
      const piece = this.#nextPiece(isEnd)
      if (piece === undefined) break
      text += piece
    }
    return text
  }

  #nextPiece(isEnd: boolean): string | undefined {
    const held = this.#held
    if (!this.#code.inCode) {
      if (!isEnd && (held === '\\' || isUnfinishedCitation(held, 0))) return undefined
      const citation = citationAt(held, 0)
      if (citation) return this.#replace(citation)
    }
    const next = held.slice(1).search(citationStart) + 1
    // A backslash at the end may be escaping a bracket that is still to come.
    return this.#take(next || Math.max(1, held.length - Number(held.endsWith('\\'))))
  }

  #replace(citation: Citation): string | undefined {
    const replacement = this.#rewrite(citation)
    if (replacement !== undefined) this.#take(citation.text.length)
    return replacement
  }

  #take(length: number): string {
    const piece = this.#held.slice(0, length)
    this.#held = this.#held.slice(length)
    this.#code.read(piece)
    return piece
  }
}

/** `CitationRewriter` for a text that is complete. */
export function rewriteCitations(text: string, rewrite: (citation: Citation) => string): string {
  const rewriter = new CitationRewriter(rewrite)
  return rewriter.write(text) + rewriter.end()
}
