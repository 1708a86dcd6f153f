import { isInsideCode } from './inside-code.ts'

const open = '<think>'
const close = '</think>'
const notable = /[<`]/

export interface ThinkOptions {
  /** Expects reasoning first, with no opening tag. */
  opensInThought?: boolean
  /** Whether the conversation is about these tags, so that an answer may well name one. */
  isTopic?: () => boolean
}

/** Takes `<think>` blocks out of streamed text, wherever the chunks split their tags. */
export class ThinkFilter {
  /** Whether this text had a closing tag alone. Until its end, whether that is expected. */
  openedInThought: boolean
  readonly #isTopic: () => boolean
  /** The end of the input, held back while it may be the start of a tag. */
  #held = ''
  /** The open block's text, if there is one. */
  #block: string | undefined
  #thought = ''
  #isRetracting = false
  #sawTag = false
  #shownAny = false
  #endsLine = false
  #trimNext = false
  #insideCode = false

  constructor({ opensInThought = false, isTopic = () => false }: ThinkOptions = {}) {
    this.openedInThought = opensInThought
    this.#block = opensInThought ? '' : undefined
    this.#isTopic = isTopic
  }

  /** Returns the part of the text so far that is answer, as far as can be told. */
  push(delta: string): string {
    if (!this.#held && this.#block === undefined && !notable.test(delta)) return this.#show(delta)
    const pieces = (this.#held + delta).split(/(<\/?think>)/)
    const last = pieces.pop()!
    const end = last.length - partialTagLength(last)
    this.#held = last.slice(end)
    let answer = ''
    for (const piece of [...pieces, last.slice(0, end)]) {
      if (piece === close && this.#closesTheOpening()) {
        this.#thought += answer
        answer = ''
      } else answer += this.#read(piece)
    }
    return answer
  }

  /** The reasoning since this was last asked. */
  takeThought(): string {
    const thought = this.#thought
    this.#thought = ''
    return thought
  }

  /** True once, when all that earlier pushes returned has turned out to be reasoning. */
  takeRetraction(): boolean {
    const retracts = this.#isRetracting
    this.#isRetracting = false
    return retracts
  }

  /** The server sends reasoning apart from the text, so the text does not start with any. */
  expectAnswer(): void {
    if (this.#sawTag || this.#shownAny || this.#block) return
    this.openedInThought = false
    this.#block = undefined
  }

  /** A block that never closed is reasoning if it came first, and otherwise a mention. */
  flush(wasCut = false): string {
    if (this.#block === undefined) return this.#held
    if (this.#shownAny) return open + this.#block + this.#held
    if (this.#sawTag || wasCut) return ''
    // A model that may skip its reasoning has done so.
    this.openedInThought = false
    return this.#block + this.#held
  }

  #read(piece: string): string {
    if (this.#block === undefined) {
      if (piece !== open || this.#insideCode) return this.#show(piece)
      this.#block = ''
      this.#sawTag = true
    } else if (piece === close) {
      if (this.#shownAny) this.#thought += this.#block
      this.#leaveThought()
    } else if (piece === open && !this.#shownAny) {
      if (!this.#block.trim()) this.openedInThought = false
      this.#sawTag = true
    } else {
      this.#block += piece
      if (!this.#shownAny) this.#thought += piece
    }
    return ''
  }

  /** Takes a first tag that is a closing one as the end of reasoning, unless it is being named. */
  #closesTheOpening(): boolean {
    if (this.#sawTag || this.#block !== undefined || this.#insideCode) return false
    if (this.#shownAny && !this.#endsLine && this.#isTopic()) return false
    this.openedInThought = this.#isRetracting = this.#shownAny
    this.#shownAny = false
    this.#leaveThought()
    return true
  }

  #leaveThought(): void {
    this.#block = undefined
    this.#sawTag = true
    this.#trimNext = !this.#shownAny
  }

  #show(text: string): string {
    const shown = this.#trimNext ? text.trimStart() : text
    if (!shown) return ''
    this.#trimNext = false
    this.#shownAny ||= shown.trim() !== ''
    this.#endsLine = shown.endsWith('\n')
    this.#insideCode = isInsideCode(shown, this.#insideCode)
    return shown
  }
}

function partialTagLength(text: string): number {
  const at = text.lastIndexOf('<')
  const tail = text.slice(at)
  return at !== -1 && (open.startsWith(tail) || close.startsWith(tail)) ? tail.length : 0
}
