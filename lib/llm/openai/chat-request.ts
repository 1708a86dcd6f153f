import type { ChatCompletionCreateParams } from 'openai/resources'
import type { ModelRequest } from '../call/provider.ts'
import { extractText } from '../extract-text.ts'
import { toResponseFormat } from '../structured/response-format.ts'
import { argumentsText } from '../tool-call.ts'
import type { ChatMessage } from '../types.ts'

export interface SamplingOptions {
  temperature?: number
  topP?: number
  /** The most tokens in one answer. */
  maxTokens?: number
  /** Default: `REASONING_EFFORT`. */
  reasoningEffort?: ChatCompletionCreateParams['reasoning_effort']
  /** Further fields of every request body, such as `seed`. */
  additionalChatOptions?: Record<string, unknown>
}

export interface Target extends Omit<SamplingOptions, 'reasoningEffort'> {
  model: string
  reasoningEffort?: string | null
  /** On OpenAI or Azure, which know no field of other servers. */
  isHosted: boolean
}

export type RequestBody = Record<string, unknown>

/** The key of this model's `reasoning_details` in a message's `providerData`. */
export function chatDataKey(model: string): string {
  return `chat/${model}`
}

/** The body of a request to Chat Completions. */
export function chatRequest(request: ModelRequest, target: Target): RequestBody {
  const { messages, tools, responseFormat, stream } = request
  return {
    model: target.model,
    messages: messages.map((message) => toWireMessage(message, target)),
    tools: tools?.length
      ? tools.map(({ metadata: { name, description, parameters } }) => ({
          type: 'function',
          function: { name, description, parameters },
        }))
      : undefined,
    response_format: responseFormat && toResponseFormat(responseFormat),
    temperature: target.temperature,
    top_p: target.topP,
    reasoning_effort: target.reasoningEffort,
    // OpenAI's newer models refuse the old name, and many other servers know only that one.
    [target.isHosted ? 'max_completion_tokens' : 'max_tokens']: target.maxTokens,
    stream_options: stream ? { include_usage: true } : undefined,
    ...target.additionalChatOptions,
    ...request.additionalChatOptions,
    stream,
  }
}

function toWireMessage({ role, content, options = {} }: ChatMessage, target: Target): object {
  const { toolCall, toolResult, reasoningContent, providerData } = options
  if (toolResult) return { role: 'tool', tool_call_id: toolResult.id, content }
  if (role === 'user') return { role, content }
  if (role !== 'assistant') return { role: 'system', content: extractText(content) }
  const { isHosted, model } = target
  const calls = toolCall?.map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: argumentsText(call) },
    extra_content: isHosted ? undefined : call.extraContent,
  }))
  return {
    role,
    content: extractText(content) || null,
    tool_calls: calls?.length ? calls : undefined,
    reasoning_content: isHosted ? undefined : reasoningContent,
    reasoning_details: providerData?.[chatDataKey(model)],
  }
}
