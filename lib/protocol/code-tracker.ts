const fenceLength = 3

interface Run {
  mark: string
  length: number
  line: number
  startsLine: boolean
}

/** Knows whether Markdown that arrives in pieces has reached a place inside a span or a fence. */
export class CodeTracker {
  /** The backticks or tildes that opened the code. */
  #opener: Run | undefined
  #run: Run | undefined
  #line = 0
  /** Nothing but indentation, or the marks of a quotation, has come in this line. */
  #isLineStart = true

  /** Whether a character that is no backtick or tilde would be code if it came next. */
  get inCode(): boolean {
    return this.#openerAfterRun() !== undefined
  }

  read(text: string): void {
    for (const character of text) {
      if (character === this.#run?.mark) {
        this.#run.length++
        continue
      }
      this.#opener = this.#openerAfterRun()
      const isMark = character === '`' || (character === '~' && this.#isLineStart)
      this.#run = isMark
        ? { mark: character, length: 1, line: this.#line, startsLine: this.#isLineStart }
        : undefined
      this.#isLineStart = character === '\n' || (this.#isLineStart && ' \t>'.includes(character))
      if (character !== '\n') continue
      this.#line++
      // A stray backtick must not turn the rest of the answer into code.
      if (!isFence(this.#opener)) this.#opener = undefined
    }
  }

  #openerAfterRun(): Run | undefined {
    const [opener, run] = [this.#opener, this.#run]
    if (!opener) return run?.mark === '`' || isFence(run) ? run : undefined
    if (run?.mark !== opener.mark || (run.line > opener.line && !run.startsLine)) return opener
    const closes = isFence(opener) ? run.length >= opener.length : run.length === opener.length
    return closes ? undefined : opener
  }
}

function isFence(run: Run | undefined): boolean {
  return run !== undefined && run.length >= fenceLength
}
