import type { ToolCall } from '../types.ts'
import { isInsideCode } from './inside-code.ts'
import { callOpenings, isFollowedByProse, readWrittenCalls } from './written-calls.ts'

const mayOpen = /[<[{`]/

/**
 * Keeps tool calls that a model writes as text out of the answer. That happens when its server
 * has no parser for the model's format, or the model strays from it.
 */
export class WrittenCallFilter {
  readonly #names: readonly string[]
  #openings: string[] | undefined
  /** Text that starts like a call. */
  #held = ''
  #isOpen = false
  /** Looking again each time that the text has grown by half keeps the work linear. */
  #nextLook = 0
  #insideCode = false
  #atStart = true

  constructor(names: readonly string[]) {
    this.#names = names
  }

  /** Returns the part of the text so far that is certainly no call. */
  push(delta: string): string {
    if (!this.#held && !this.#atStart && !mayOpen.test(delta)) return delta
    let rest = this.#held + delta
    let shown = ''
    while (rest && !this.#mayBeCall(rest)) {
      const next = rest.slice(1).search(mayOpen) + 1 || rest.length
      const text = rest.slice(0, next)
      this.#insideCode = isInsideCode(text, this.#insideCode)
      this.#atStart = this.#isOpen = false
      this.#nextLook = 0
      shown += text
      rest = rest.slice(next)
    }
    this.#held = rest
    return shown
  }

  finish(delta: string): { text: string; calls: ToolCall[] } {
    this.#nextLook = 0
    const shown = this.push(delta)
    const calls = this.#isOpen ? readWrittenCalls(this.#held, this.#names, !this.#atStart) : []
    return { text: calls.length > 0 ? shown : shown + this.#held, calls }
  }

  #mayBeCall(text: string): boolean {
    if (!this.#isOpen) {
      if (this.#insideCode || !(this.#atStart || mayOpen.test(text[0]!))) return false
      const start = text.slice(0, 400).replace(/\s+/g, '')
      const openings = (this.#openings ??= callOpenings(this.#names))
      this.#isOpen = openings.some((opening) => start.startsWith(opening))
      if (!this.#isOpen) return text.length < 400 && openings.some((each) => each.startsWith(start))
    }
    if (text.length < this.#nextLook) return true
    this.#nextLook = text.length * 1.5
    return !isFollowedByProse(text)
  }
}
