import { finishNotice } from '../../llm/finish-notice.ts'
import { type ChatMessage, type ChatResponseChunk, extractText, type LLM } from '../../llm/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { dropUnknownCitations, streamKnownCitations } from './citations.ts'

/** An answer with its sources. In a stream, each one holds the next piece of the answer. */
export class EngineResponse {
  readonly message: ChatMessage & { content: string }
  readonly sourceNodes: NodeWithScore[]

  constructor(text: string, sourceNodes: NodeWithScore[] = []) {
    this.message = { role: 'assistant', content: text }
    this.sourceNodes = sourceNodes
  }

  get response(): string {
    return this.message.content
  }

  get delta(): string {
    return this.message.content
  }

  toString(): string {
    return this.message.content
  }
}

export type EngineStream = AsyncIterable<EngineResponse>

/** Asks the model for the final answer, which may cite `nodes` and nothing else. */
export async function answerWith(
  llm: LLM,
  messages: ChatMessage[],
  nodes: NodeWithScore[],
  stream: boolean,
): Promise<EngineResponse | EngineStream> {
  if (stream) {
    const chunks = withFinishNotice(await llm.chat({ messages, stream }))
    return streamOf(streamKnownCitations(chunks, nodes), nodes)
  }
  const { message, finishReason } = await llm.chat({ messages })
  const text = dropUnknownCitations(extractText(message.content), nodes)
  return new EngineResponse(text + finishNotice(finishReason, text), nodes)
}

async function* withFinishNotice(
  chunks: AsyncIterable<ChatResponseChunk>,
): AsyncGenerator<{ delta: string }> {
  let text = ''
  for await (const { delta, finishReason } of chunks) {
    text += delta
    yield { delta: delta + finishNotice(finishReason, text) }
  }
}

export async function* streamOf(
  deltas: AsyncIterable<string> | Iterable<string>,
  nodes: NodeWithScore[],
): AsyncGenerator<EngineResponse> {
  for await (const delta of deltas) yield new EngineResponse(delta, nodes)
}
