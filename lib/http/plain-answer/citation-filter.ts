import { citationPattern } from '../../protocol/citation.ts'
import { CodeTracker } from '../../protocol/code-tracker.ts'
import type { Sources } from './sources.ts'

const opening = '[citation:'
const wholeMarker = new RegExp(`^${citationPattern.source}`)
const openMarker = /^\[citation:\s?[^\s[\]]{0,200}$/

/** Turns the `[citation:<id>]` markers of one text into `[1]`, wherever its deltas are cut. */
export class CitationFilter {
  readonly #sources: Sources
  readonly #code = new CodeTracker()
  #held = ''

  constructor(sources: Sources) {
    this.#sources = sources
  }

  get isHolding(): boolean {
    return this.#held !== ''
  }

  /** Gives the text that can no longer change. */
  write(delta: string): string {
    this.#held += delta
    let text = ''
    while (this.#held) {
      const piece = this.#nextPiece()
      if (piece === undefined) break
      text += piece
    }
    return text
  }

  /** Like `write` at the end of the text, where the start of a marker is only text. */
  end(): string {
    const text = this.write('')
    return wholeMarker.test(this.#held) ? text : text + this.#take(this.#held.length)
  }

  #nextPiece(): string | undefined {
    const held = this.#held
    if (held.startsWith('[') && !this.#code.inCode) {
      const [marker, id] = wholeMarker.exec(held) ?? []
      if (marker && id) return this.#cite(marker, id)
      if (opening.startsWith(held) || openMarker.test(held)) return undefined
    }
    const bracket = held.indexOf('[', 1)
    return this.#take(bracket < 0 ? held.length : bracket)
  }

  #cite(marker: string, id: string): string | undefined {
    if (this.#sources.areAwaited) return undefined
    this.#take(marker.length)
    const number = this.#sources.cite(id)
    return number === undefined ? '' : `[${number}]`
  }

  #take(length: number): string {
    const piece = this.#held.slice(0, length)
    this.#held = this.#held.slice(length)
    this.#code.read(piece)
    return piece
  }
}
