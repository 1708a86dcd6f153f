import { finishNotice } from '../../llm/finish-notice.ts'
import { type ChatMessage, type ChatResponseChunk, extractText, type LLM } from '../../llm/index.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { dropUnknownCitations, streamKnownCitations } from './citations.ts'

/** An answer with its sources. In a stream, each one holds the next piece of the answer. */
export class EngineResponse {
  readonly message: ChatMessage & { content: string }
  readonly sourceNodes: NodeWithScore[]
  /** The pieces before this one, joined. They turned out to be reasoning: discard them. */
  declare retract?: string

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
  if (stream) return streamedAnswer(await llm.chat({ messages, stream }), nodes)
  const { message, finishReason } = await llm.chat({ messages })
  const text = dropUnknownCitations(extractText(message.content), nodes)
  return new EngineResponse(text + finishNotice(finishReason, text), nodes)
}

async function* streamedAnswer(
  chunks: AsyncIterable<ChatResponseChunk>,
  nodes: NodeWithScore[],
): EngineStream {
  let said = ''
  let retract: string | undefined
  async function* deltas(): AsyncGenerator<{ delta: string }> {
    let text = ''
    for await (const chunk of chunks) {
      if (chunk.retract) [retract, said, text] = [said, '', '']
      text += chunk.delta
      yield { delta: chunk.delta + finishNotice(chunk.finishReason, text) }
    }
  }
  for await (const delta of streamKnownCitations(deltas(), nodes)) {
    const response = new EngineResponse(delta, nodes)
    if (retract) response.retract = retract
    retract = undefined
    said += delta
    yield response
  }
}

export async function* streamOf(response: EngineResponse): EngineStream {
  yield response
}
