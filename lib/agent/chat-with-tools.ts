import { requireLlm } from '../llm/settings.ts'
import type { ChatMessage, ChatResponseChunk, ModelSource, ToolCall } from '../llm/types.ts'
import { type ToolSource, toolsIn } from '../tools/tool-source.ts'
import { withPendingInput } from './pending-input.ts'
import { withinWindow } from './within-window.ts'

export interface ChatWithToolsResponse {
  toolCalls: ToolCall[]
  /** The model's request, to add to the conversation before the results. */
  toolCallMessage?: ChatMessage
  /** The answer, when the model called no tool. */
  responseGenerator?: AsyncGenerator<ChatResponseChunk>
  hasToolCall(): boolean
  /** Whether the calls name more than one tool. */
  hasMultipleTools(): boolean
  getToolNames(): string[]
}

/**
 * One model turn, for workflows that run their own tool loop. It reads the whole reply first,
 * because models often write a sentence and only then call a tool.
 */
export async function chatWithTools(
  model: ModelSource | undefined,
  source: ToolSource,
  messages: readonly ChatMessage[] = [],
): Promise<ChatWithToolsResponse> {
  const llm = requireLlm(model)
  const tools = toolsIn(source)
  const request = { llm, messages: withPendingInput(messages), tools }
  const chunks = await withinWindow(request, async (fitted) => {
    let all: ChatResponseChunk[] = []
    for await (const chunk of await llm.chat({ messages: fitted, tools, stream: true })) {
      if (chunk.retract) all = [{ delta: chunk.delta }]
      else all.push(chunk)
    }
    return all
  })

  const options = chunks.at(-1)?.options ?? {}
  const { toolCall: toolCalls = [] } = options
  const names = toolCalls.map(({ name }) => name)
  const content = chunks.map(({ delta }) => delta).join('')
  return {
    toolCalls,
    ...(names.length > 0
      ? { toolCallMessage: { role: 'assistant', content, options } }
      : { responseGenerator: replay(chunks) }),
    hasToolCall: () => names.length > 0,
    hasMultipleTools: () => new Set(names).size > 1,
    getToolNames: () => names,
  }
}

export async function* replay(chunks: ChatResponseChunk[]): AsyncGenerator<ChatResponseChunk> {
  yield* chunks
}
