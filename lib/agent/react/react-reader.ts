import { isRecord, type JsonObject } from '../../core/json.ts'
import { findJson } from '../../llm/structured/find-json.ts'
import { newCallId, parseArguments } from '../../llm/tool-call.ts'
import type { ChatResponseChunk, ToolCall } from '../../llm/types.ts'

/** A label at the start of a line, perhaps in bold. */
const label = /^[ \t*]{0,4}(Thought|Action Input|Action|Observation|(?:Final )?Answer)\**:\**/i
const longestLabel = 24

/** Reads a ReAct reply as it streams, and lets only the answer through. */
export class ReactReader {
  /** The model went on to make up its tool's result. Nothing after that is of use. */
  inventedObservation = false
  readonly #sections = { preamble: '', thought: '', action: '', 'action input': '' }
  #section: 'preamble' | 'thought' | 'action' | 'action input' | 'answer' = 'preamble'
  /** The start of the current line, until it is clear whether that is a label. */
  #lineStart: string | undefined = ''
  #answered = false

  /** Returns the part of `delta` that belongs to the answer. */
  push(delta: string): string {
    if (this.#section === 'answer') return this.#answer(delta)
    return delta
      .split(/(?<=\n)/)
      .map((piece) => this.#pushWithinLine(piece))
      .join('')
  }

  /** The tool call; or the whole reply as the answer, from a model that ignored the format. */
  finish(): ChatResponseChunk {
    const rest = this.inventedObservation ? '' : this.push(this.#lineStart ? '\n' : '')
    if (this.#section === 'answer') return { delta: rest.trimEnd() }
    const { preamble, thought } = this.#sections
    const call = this.#call()
    // Small models often put the answer on the line of their thought.
    if (!call) return { delta: (preamble + thought.replace(/^[^]*?\bAnswer:/, '')).trim() }
    return { delta: '', options: { toolCall: [call], reasoningContent: thought.trim() } }
  }

  #pushWithinLine(piece: string): string {
    if (this.inventedObservation) return ''
    if (this.#section === 'answer') return this.#answer(piece)
    const endsLine = piece.endsWith('\n')
    let text = piece
    if (this.#lineStart !== undefined) {
      text = this.#lineStart += piece
      const match = label.exec(text)
      const isDecided = match ? match[0].length < text.length : text.length > longestLabel
      if (!isDecided && !endsLine) return ''
      if (match) this.#enter(match[1]!.toLowerCase())
      text = text.slice(match?.[0].length ?? 0)
    }
    this.#lineStart = endsLine ? '' : undefined
    return this.#keep(text)
  }

  #keep(text: string): string {
    if (this.inventedObservation) return ''
    if (this.#section === 'answer') return this.#answer(text)
    this.#sections[this.#section] += text
    return ''
  }

  #enter(name: string): void {
    if (name !== 'action input' && this.#call()) this.inventedObservation = true
    else if (name.endsWith('answer')) this.#section = 'answer'
    else if (name === 'action' || name === 'action input') this.#section = name
    else this.#section = 'thought'
  }

  #answer(text: string): string {
    const shown = this.#answered ? text : text.trimStart()
    this.#answered ||= shown !== ''
    return shown
  }

  #call(): ToolCall | undefined {
    const name = /[\w-]+(?:\/\w)?/.exec(this.#sections.action)?.[0]
    if (!name || /^(none|n\/a)$/i.test(name)) return undefined
    const text = this.#sections['action input'].trim()
    const json = findJson(text)
    const input = isRecord(json) ? (json as JsonObject) : parseArguments(text)
    return { id: newCallId(), name, input }
  }
}
