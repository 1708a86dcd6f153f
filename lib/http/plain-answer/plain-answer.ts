import type { Frame } from '../../chat/stream/answer-writer.ts'
import { FlowhostError } from '../../core/error.ts'
import {
  type AnswerStatus,
  type DataPart,
  isDataPart,
  isTextPart,
  type MessageMetadata,
  type UIMessage,
} from '../../protocol/message.ts'
import { CitationFilter } from './citation-filter.ts'
import { isCustom, isResult, nodesIn, noticeText, partText } from './part-text.ts'
import { Sources } from './sources.ts'
import { questionsIn, questionsText, type ReplyAdvice, waitsText } from './waiting-text.ts'

export interface Audience {
  /** Where the client reaches this server, with no final slash. */
  baseUrl: string
  adviseReply: ReplyAdvice
}

interface Text {
  filter: CitationFilter
  unread: string
  begun: boolean
  closed: boolean
}

/**
 * Renders an answer as one Markdown text, for clients that know no parts. Text comes as it is
 * written. Other parts may be replaced until the end, so they follow it.
 */
export class PlainAnswer {
  readonly #audience: Audience
  readonly #sources = new Sources()
  /** Steps may write at once, so each text waits for those that began before it. */
  readonly #queue: Text[] = []
  readonly #open = new Map<string, Text>()
  readonly #parts = new Map<string | number, DataPart>()
  #hasText = false

  constructor(audience: Audience) {
    this.#audience = audience
  }

  /** The whole of a stored answer. */
  static of({ parts, metadata }: UIMessage, audience: Audience): string {
    const answer = new PlainAnswer(audience)
    for (const part of parts) {
      if (isTextPart(part)) answer.#addText().unread = part.text
      else if (isDataPart(part)) answer.#addPart(part)
    }
    return answer.end(metadata ?? {})
  }

  /** Gives the text that this frame adds. */
  write(frame: Frame): string {
    if (frame.type === 'text-start') this.#open.set(frame.id, this.#addText())
    else if (frame.type === 'text-delta' || frame.type === 'text-end') {
      const text = this.#open.get(frame.id)
      if (text && 'delta' in frame) text.unread += frame.delta
      else if (text) text.closed = true
    } else if ('data' in frame && !frame.transient) this.#addPart(frame)
    return this.#readTexts()
  }

  /** Gives the rest. */
  end({
    status,
    questions: asked = [],
    waits = [],
  }: Pick<MessageMetadata, 'status' | 'questions' | 'waits'>): string {
    const { baseUrl, adviseReply } = this.#audience
    this.#sources.complete()
    for (const text of this.#queue) text.closed = true
    const text = this.#readTexts()

    const parts = [...this.#parts.values()]
    const questions = status === 'waiting' ? questionsIn(parts, asked) : []
    const results = parts.filter(isResult)
    // Custom parts mostly show progress, but they are the answer when there is no other.
    const shown = this.#hasText || results.length > 0 ? results : parts.filter(isCustom)
    const blocks = [
      ...shown
        .filter((part) => !questions.includes(part))
        .map((part) => partText(part, this.#sources, baseUrl)),
      ...parts.map(noticeText),
      this.#sources.list(baseUrl),
      questionsText(questions, adviseReply),
      waitsText(waits, baseUrl),
    ]
    return text + blocks.map((block) => this.#paragraph(block)).join('')
  }

  #addText(): Text {
    const filter = new CitationFilter(this.#sources)
    const text = { filter, unread: '', begun: false, closed: false }
    this.#queue.push(text)
    return text
  }

  #addPart(part: DataPart): void {
    this.#sources.add(nodesIn(part))
    const key = part.id === undefined ? this.#parts.size : JSON.stringify([part.type, part.id])
    this.#parts.set(key, part)
  }

  #readTexts(): string {
    let output = ''
    for (let text = this.#queue[0]; text; text = this.#queue[0]) {
      const piece = text.filter.write(text.unread) + (text.closed ? text.filter.end() : '')
      output += text.begun ? piece : this.#paragraph(piece)
      text.unread = ''
      text.begun ||= piece !== ''
      if (!text.closed || text.filter.isHolding) break
      this.#queue.shift()
    }
    return output
  }

  #paragraph(start: string): string {
    if (!start) return ''
    const separator = this.#hasText ? '\n\n' : ''
    this.#hasText = true
    return separator + start
  }
}

/** Half an answer in plain text looks like a whole one, so it is given as an error. */
export function refuseUnfinished(ending: { status?: AnswerStatus; error?: string } = {}): void {
  const { status, error = 'The workflow failed.' } = ending
  if (status === 'failed') throw new FlowhostError('run_failed', error)
  if (status === 'cancelled') throw new FlowhostError('cancelled', 'The run was stopped.')
}
