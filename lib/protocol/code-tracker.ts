const fenceLength = 3

/** Knows whether Markdown that arrives in pieces has reached a place inside backticks. */
export class CodeTracker {
  /** The length of the run of backticks that opened the code, or 0. */
  #opener = 0
  #run = 0

  /** Whether a character that is no backtick would be code if it came next. */
  get inCode(): boolean {
    return this.#openerAfterRun() > 0
  }

  read(text: string): void {
    for (const character of text) {
      if (character === '`') {
        this.#run++
        continue
      }
      this.#opener = this.#openerAfterRun()
      this.#run = 0
      // A stray backtick must not turn the rest of the answer into code.
      if (character === '\n' && this.#opener < fenceLength) this.#opener = 0
    }
  }

  #openerAfterRun(): number {
    if (this.#opener === 0) return this.#run
    const isFence = this.#opener >= fenceLength
    const closes = isFence ? this.#run >= this.#opener : this.#run === this.#opener
    return closes ? 0 : this.#opener
  }
}
