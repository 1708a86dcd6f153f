import type { ChatCompletionCreateParams, ChatCompletionFunctionTool } from 'openai/resources'
import { FlowhostError } from '../../core/error.ts'
import { isZodSchema, jsonSchemaOf } from '../json-schema.ts'
import type { ChatParams, ToolMetadata } from '../types.ts'
import { toWireMessages } from './wire-messages.ts'

export interface SamplingOptions {
  temperature?: number
  topP?: number
  /** The most tokens in one answer. */
  maxTokens?: number
  reasoningEffort?: ChatCompletionCreateParams['reasoning_effort']
  /** Further fields of every request body, such as `seed`. */
  additionalChatOptions?: Record<string, unknown>
}

export type ChatRequest = Omit<ChatCompletionCreateParams, 'stream'>

function toWireTool({ name, description, parameters }: ToolMetadata): ChatCompletionFunctionTool {
  return { type: 'function', function: { name, description, parameters } }
}

export function chatRequest(
  model: string,
  { messages, tools, responseFormat, additionalChatOptions }: ChatParams,
  sampling: SamplingOptions,
  isOpenAI: boolean,
): ChatRequest {
  if (!Array.isArray(messages) || messages.length === 0) {
    throw new FlowhostError(
      'no_messages',
      'The model was given no messages. In a chat workflow, add userInput after chatHistory, which holds only the earlier turns.',
    )
  }
  return {
    model,
    messages: toWireMessages(messages),
    tools: tools?.length ? tools.map(({ metadata }) => toWireTool(metadata)) : undefined,
    response_format: responseFormat && toWireFormat(responseFormat),
    temperature: sampling.temperature,
    top_p: sampling.topP,
    reasoning_effort: sampling.reasoningEffort,
    // OpenAI's newer models refuse the old name, and many other servers know only that one.
    [isOpenAI ? 'max_completion_tokens' : 'max_tokens']: sampling.maxTokens,
    ...sampling.additionalChatOptions,
    ...additionalChatOptions,
  }
}

type WireFormat = ChatRequest['response_format']

function toWireFormat(format: NonNullable<ChatParams['responseFormat']>): WireFormat {
  const schema = isZodSchema(format) ? jsonSchemaOf(format) : format
  const isWireFormat = ['json_object', 'json_schema', 'text'].includes(String(schema.type))
  if (isWireFormat) return schema as unknown as WireFormat
  return { type: 'json_schema', json_schema: { name: 'response', schema } }
}
