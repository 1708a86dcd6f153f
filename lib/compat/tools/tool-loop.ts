// For workflows that run their own tool loop, as `@llamaindex/tools` has it.
import { type CallOutcome } from '../../agent/call-outcome.ts'
import { type CallToolsOptions, outcomesOfCalls } from '../../agent/call-tools.ts'
import * as agent from '../../agent/chat-with-tools.ts'
import { type JsonObject, parseJson } from '../../core/json.ts'
import { resultMessage } from '../../llm/tool-call.ts'
import type * as llm from '../../llm/types.ts'
import { hasSources } from '../../tools/tool-output.ts'
import type { ToolSource } from '../../tools/tool-source.ts'

export interface ToolCall extends llm.ToolCall {
  /** Where the model wrote no valid JSON, this is its text, for which `callTools` gives an error. */
  input: JsonObject
}

export interface ChatWithToolsResponse extends agent.ChatWithToolsResponse {
  toolCalls: ToolCall[]
  /** The model's whole turn as a message, whether or not `responseGenerator` has been read. */
  asFullResponse(): Promise<llm.ChatMessage>
}

/** One model turn. */
export async function chatWithTools(
  ...request: Parameters<typeof agent.chatWithTools>
): Promise<ChatWithToolsResponse> {
  const turn = await agent.chatWithTools(...request)
  const chunks: llm.ChatResponseChunk[] = []
  for await (const chunk of turn.responseGenerator ?? []) chunks.push(chunk)
  const content = chunks.map(({ delta }) => delta).join('')
  return {
    ...turn,
    toolCalls: turn.toolCalls as ToolCall[],
    responseGenerator: turn.responseGenerator && agent.replay(chunks),
    asFullResponse: async () => turn.toolCallMessage ?? { role: 'assistant', content },
  }
}

export function getToolCallsFromResponse(
  response: llm.ChatResponse | llm.ChatResponseChunk,
): ToolCall[] {
  const { options } = 'message' in response ? response.message : response
  return (options?.toolCall ?? []) as ToolCall[]
}

/**
 * Runs a model's calls in parallel. In each message, `content` is what the model is told, and
 * `options.toolResult.result` is the tool's output as data, such as `{ sourceNodes }`.
 */
export async function callTools(options: CallToolsOptions): Promise<llm.ChatMessage[]> {
  return (await outcomesOfCalls(options)).map((outcome) => {
    const { id, isError } = outcome
    // The older package declares it as a string too, and its programs cast it.
    const result = dataOf(outcome) as string
    return { ...resultMessage(id, outcome), options: { toolResult: { id, result, isError } } }
  })
}

export async function callSingleTool(
  tool: ToolSource,
  toolCall: llm.ToolCall,
  writeEvent?: (text: string) => void,
): Promise<llm.ChatMessage> {
  const [message] = await callTools({ tools: tool, toolCalls: [toolCall], writeEvent })
  return message!
}

/** Messages are saved with a run, which could not be done for every object that a tool may return. */
function dataOf({ raw, result, isError }: CallOutcome): unknown {
  if (hasSources(raw)) return raw
  return isError || typeof raw === 'string' ? result : (parseJson(result) ?? result)
}
