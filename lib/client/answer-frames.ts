import { createParser } from 'eventsource-parser'
import type { MessageMetadata, UIMessage } from '../protocol/message.ts'

/** A frame of an answer's stream. Every version of the AI SDK takes these as its chunks. */
export type StreamFrame =
  | { type: 'start'; messageId: string }
  | { type: 'text-start'; id: string }
  | { type: 'text-delta'; id: string; delta: string }
  | { type: 'text-end'; id: string }
  | { type: `data-${string}`; id?: string; data: unknown; transient?: boolean }
  | { type: 'finish' }
  | { type: 'abort' }
  | { type: 'error'; errorText: string }

export interface AnswerSource {
  /** The answer in progress from after this event, or nothing if it has ended. */
  reconnect(lastEventId: string): Promise<Response | undefined>
  stored(messageId: string): Promise<UIMessage | undefined>
}

const reconnectDelaysMs = [0, 500, 1000, 2000, 4000]
const longestReconnectDelayMs = 8000
const mostTries = 8
const restarted = 'The server has started this answer again. Reload the chat to see it.'

/** One answer's frames, each once, over as many connections as that takes. */
export async function* answerFrames(
  first: Response,
  source: AnswerSource,
  signal?: AbortSignal,
): AsyncGenerator<StreamFrame> {
  const seen = new SeenAnswer()
  let lastEventId = ''
  /** Since the last frame. A proxy may cut the connection of a quiet answer any number of times. */
  let reconnects = 0
  for (let response: Response | undefined = first; response;) {
    for await (const { id, frame } of eventsOf(response)) {
      lastEventId = id ?? lastEventId
      reconnects = 0
      // `useChat` cannot take text back, and must not join the new answer to the old one.
      if (frame.type === 'data-rewind' || !seen.add(frame))
        return yield { type: 'error', errorText: restarted }
      yield frame
      if (['finish', 'abort', 'error'].includes(frame.type)) return
    }
    for (let tries = 1; ; tries++) {
      const delayMs = reconnectDelaysMs[reconnects++] ?? longestReconnectDelayMs
      await new Promise((resolve) => setTimeout(resolve, delayMs))
      signal?.throwIfAborted()
      try {
        response = await source.reconnect(lastEventId)
        break
      } catch (error) {
        if (tries >= mostTries) throw error
      }
    }
  }
  const message = await source.stored(seen.messageId)
  yield* (message && seen.restOf(message)) ?? [{ type: 'error', errorText: restarted }]
}

/** It ends quietly when the connection breaks. */
async function* eventsOf({ body }: Response): AsyncGenerator<{ id?: string; frame: StreamFrame }> {
  const events: { id?: string; data: string }[] = []
  const parser = createParser({ onEvent: (event) => events.push(event) })
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
  try {
    for (let read; (read = await reader?.read().catch(() => undefined)) && !read.done;) {
      parser.feed(read.value)
      for (const { id, data } of events.splice(0)) {
        if (data !== '[DONE]') yield { id, frame: JSON.parse(data) }
      }
    }
  } finally {
    void reader?.cancel().catch(() => {})
  }
}

/** What the client has of an answer, in case the answer ends while it is away. */
class SeenAnswer {
  messageId = ''
  readonly #texts: { id: string; text: string; isOpen: boolean }[] = []
  #partsWithoutId = 0

  /** Returns false for the start of a second answer. */
  add(frame: StreamFrame): boolean {
    if (frame.type === 'start')
      return !this.messageId && Boolean((this.messageId = frame.messageId))
    const text = 'id' in frame ? this.#texts.findLast(({ id }) => id === frame.id) : undefined
    if (frame.type === 'text-start') this.#texts.push({ id: frame.id, text: '', isOpen: true })
    else if (frame.type === 'text-delta' && text) text.text += frame.delta
    else if (frame.type === 'text-end' && text) text.isOpen = false
    else if ('data' in frame && frame.id === undefined && !frame.transient) this.#partsWithoutId++
    return true
  }

  /** The frames that complete it, or nothing if the stored answer says something else. */
  restOf({ parts, metadata = {} }: UIMessage): StreamFrame[] | undefined {
    const frames: StreamFrame[] = []
    const texts = [...this.#texts]
    let withoutId = 0
    for (const [index, part] of parts.entries()) {
      if (part.type !== 'text') {
        if (part.id !== undefined || ++withoutId > this.#partsWithoutId)
          frames.push(part as StreamFrame)
        continue
      }
      const had = texts.shift()
      const { id = `rest:${index}`, text = '', isOpen = true } = had ?? {}
      const whole = String(part.text)
      if (!whole.startsWith(text)) return undefined
      if (!had) frames.push({ type: 'text-start', id })
      if (isOpen)
        frames.push(
          { type: 'text-delta', id, delta: whole.slice(text.length) },
          { type: 'text-end', id },
        )
    }
    return [...frames, lastFrame(metadata)]
  }
}

function lastFrame(metadata: MessageMetadata): StreamFrame {
  if (metadata.status === 'failed') return { type: 'error', errorText: metadata.error ?? '' }
  const finish = { type: 'finish' as const, messageMetadata: metadata }
  return metadata.status === 'cancelled' ? { type: 'abort' } : finish
}
