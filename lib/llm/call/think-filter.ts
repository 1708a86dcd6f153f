const open = '<think>'
const close = '</think>'

/** Removes `<think>` blocks from streamed text, wherever the chunks split their tags. */
export class ThinkFilter {
  /** The end of the input, held back while it may be the start of a tag. */
  #held = ''
  /** The open block's text, if there is one. */
  #thought: string | undefined
  #shownAny = false
  #trimNext = false
  #insideCode = false

  /** Returns the part of the text so far that is certainly answer. */
  push(delta: string): string {
    let rest = this.#held + delta
    let answer = ''
    for (;;) {
      const tag = this.#thought === undefined ? open : close
      const at = rest.indexOf(tag)
      const end = at === -1 ? rest.length - partialTagLength(rest, tag) : at
      if (this.#thought === undefined) answer += this.#show(rest.slice(0, end))
      else this.#thought += rest.slice(0, end)
      if (at === -1) {
        this.#held = rest.slice(end)
        return answer
      }
      rest = rest.slice(at + tag.length)
      answer += this.#cross(tag)
    }
  }

  /** A block that never closed is reasoning if it came first, and otherwise a mention. */
  flush(): string {
    if (this.#thought === undefined) return this.#held
    return this.#shownAny ? open + this.#thought + this.#held : ''
  }

  #cross(tag: string): string {
    if (tag === open && this.#insideCode) return open
    this.#thought = tag === open ? '' : undefined
    this.#trimNext = !this.#shownAny
    return ''
  }

  #show(text: string): string {
    const shown = this.#trimNext ? text.trimStart() : text
    if (shown) this.#trimNext = false
    this.#shownAny ||= shown.trim() !== ''
    // Spans and fences both open and close with an odd number of backticks.
    for (let at = shown.indexOf('`'); at !== -1; at = shown.indexOf('`', at + 1)) {
      this.#insideCode = !this.#insideCode
    }
    return shown
  }
}

function partialTagLength(text: string, tag: string): number {
  const at = text.lastIndexOf('<')
  return at !== -1 && tag.startsWith(text.slice(at)) ? text.length - at : 0
}
