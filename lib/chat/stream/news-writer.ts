import { randomUUID } from 'node:crypto'
import type { ModelNews } from '../../llm/types.ts'
import { builtInPart } from '../../protocol/part-types.ts'
import type { AnswerWriter } from './answer-writer.ts'

/** A shorter wait is over before anyone could read about it. */
const shortestShownWaitMs = 1000

interface Thought {
  /** Of its part. A call that thinks again after some text has a second one. */
  id: string
  text: string
  shownLength: number
}

/** Shows what a run's model calls do besides answering: reasoning, waiting, leaving things out. */
export class NewsWriter {
  readonly #writer: AnswerWriter
  readonly #showReasoning: boolean
  /** By call id. */
  readonly #thoughts = new Map<string, Thought>()
  readonly #waits = new Map<string, { title: string; description: string }>()
  /** By text: the handler call that showed it. */
  readonly #notices = new Map<string, number>()

  constructor(writer: AnswerWriter, showReasoning: boolean) {
    this.#writer = writer
    this.#showReasoning = showReasoning
  }

  write(news: ModelNews, attempt: number): void {
    switch (news.kind) {
      case 'reasoning':
        this.#endWait(news.callId, attempt)
        return this.#think(news.callId, news.delta, attempt)
      case 'retract':
        this.#writer.retract(news.text, attempt)
        return this.#think(news.callId, news.text, attempt)
      case 'wait':
        return this.#wait(news, attempt)
      case 'notice':
        // An agent calls its model several times, and each call leaves out the same image.
        if (this.#notices.has(news.text)) return
        this.#notices.set(news.text, attempt)
        return this.#writer.write(builtInPart('notice', { text: news.text }), attempt)
      case 'end':
        return this.#end(news.callId, attempt)
    }
  }

  /** What this handler call showed has been taken back, so its retry must show it again. */
  discard(attempt: number): void {
    for (const [text, shownBy] of this.#notices) if (shownBy === attempt) this.#notices.delete(text)
  }

  /** Call it before text is written: whatever came before the answer is over by then. */
  endAll(attempt: number): void {
    if (this.#thoughts.size + this.#waits.size === 0) return
    for (const callId of [...this.#thoughts.keys(), ...this.#waits.keys()])
      this.#end(callId, attempt)
  }

  #think(callId: string, delta: string, attempt: number): void {
    if (!this.#showReasoning) return
    const thought = this.#thoughts.get(callId) ?? { id: randomUUID(), text: '', shownLength: 0 }
    this.#thoughts.set(callId, thought)
    thought.text += delta
    // Each update holds the whole text, so a long one is not written out for every word.
    if (thought.text.length < thought.shownLength * 1.05) return
    thought.shownLength = thought.text.length
    const data = { text: thought.text, state: 'streaming' as const }
    this.#writer.write(builtInPart('reasoning', data, thought.id), attempt)
  }

  #wait({ callId, ms, reason }: Extract<ModelNews, { kind: 'wait' }>, attempt: number): void {
    if (ms < shortestShownWaitMs && !/rate limit/i.test(reason)) return
    const card = { title: `Waiting ${Math.ceil(ms / 1000)} s for the model`, description: reason }
    this.#waits.set(callId, card)
    this.#writer.write(builtInPart('event', { ...card, status: 'pending' }, callId), attempt)
  }

  #endWait(callId: string, attempt: number): void {
    const card = this.#waits.get(callId)
    if (!card) return
    this.#waits.delete(callId)
    const title = card.title.replace('Waiting', 'Waited')
    this.#writer.write(builtInPart('event', { ...card, title, status: 'success' }, callId), attempt)
  }

  #end(callId: string, attempt: number): void {
    this.#endWait(callId, attempt)
    const thought = this.#thoughts.get(callId)
    if (!thought) return
    this.#thoughts.delete(callId)
    const data = { text: thought.text, state: 'done' as const }
    this.#writer.write(builtInPart('reasoning', data, thought.id), attempt)
  }
}
