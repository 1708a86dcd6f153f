import type { EventSource } from '../event-stream.ts'
import type { Refusal } from '../refusal.ts'
import { openAIError } from './error.ts'
import type { CompletionChunk, CompletionHead, Usage } from './schemas.ts'

export interface ChunkOptions {
  head: CompletionHead
  /** Given when the client has asked for a last chunk with the usage. */
  usage?: () => Promise<Usage>
  explain(error: unknown): Refusal
}

type Choice = CompletionChunk['choices'][number]

/** The server-sent events of a streamed completion. A failure is the last of them. */
export function completionEvents(
  texts: AsyncIterable<string>,
  options: ChunkOptions,
): EventSource['next'] {
  const payloads = chunksOf(texts, options)
  return async () => {
    const { done, value } = await payloads.next()
    return { text: `data: ${done ? '[DONE]' : JSON.stringify(value)}\n\n`, done: done === true }
  }
}

async function* chunksOf(
  texts: AsyncIterable<string>,
  { head, usage, explain }: ChunkOptions,
): AsyncGenerator<object> {
  const base = { ...head, object: 'chat.completion.chunk' as const, usage: usage && null }
  const chunk = (delta: Choice['delta'], reason: Choice['finish_reason']): CompletionChunk => ({
    ...base,
    choices: [{ index: 0, delta, finish_reason: reason }],
  })
  try {
    yield chunk({ role: 'assistant', content: '' }, null)
    for await (const content of texts) if (content) yield chunk({ content }, null)
    yield chunk({}, 'stop')
    if (usage) yield { ...base, choices: [], usage: await usage() } satisfies CompletionChunk
  } catch (error) {
    yield openAIError(explain(error))
  }
}
