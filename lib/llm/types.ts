import type { ZodType } from 'zod'
import type { Json, JsonObject } from '../core/json.ts'
import type { TokenUsage } from '../core/span.ts'

export type MessageContentDetail =
  { type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } }

/** Plain text, or parts when there are images. */
export type MessageContent = string | MessageContentDetail[]

export interface ToolCall {
  id: string
  name: string
  /** The parsed arguments, or the model's text when that is not valid JSON. */
  input: JsonObject | string
  /** Provider data that must return with the call, such as Gemini's thought signature. */
  extraContent?: Json
}

export interface ToolResult {
  id: string
  result: string
  isError: boolean
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant'
  content: MessageContent
  options?: {
    toolCall?: ToolCall[]
    toolResult?: ToolResult
    /** Reasoning that the provider wants back in the next request. It is never shown. */
    reasoningContent?: string
  }
}

/** Why the model stopped: `stop`, `tool_calls`, `length`, `content_filter`, or a provider's own. */
export type FinishReason = string

/** What a model is told about a tool. */
export interface ToolMetadata {
  name: string
  description: string
  /** JSON Schema. */
  parameters: JsonObject
}

export interface ChatParams {
  messages: ChatMessage[]
  tools?: readonly { metadata: ToolMetadata }[]
  /** A zod schema, a JSON Schema, or an OpenAI `response_format`. */
  responseFormat?: ZodType | JsonObject
  /** Further fields of the request body, such as `tool_choice`. */
  additionalChatOptions?: Record<string, unknown>
  /** Inside a workflow, the run's own signal applies as well. */
  signal?: AbortSignal
}

export interface ChatResponse {
  message: ChatMessage
  finishReason?: FinishReason
  usage?: TokenUsage
  raw?: unknown
}

/** The last chunk of a stream carries the whole tool calls, the finish reason and the usage. */
export interface ChatResponseChunk {
  delta: string
  options?: ChatMessage['options']
  finishReason?: FinishReason
  usage?: TokenUsage
  raw?: unknown
}

export interface CompletionParams extends Pick<ChatParams, 'responseFormat' | 'signal'> {
  prompt: MessageContent
}

export interface CompletionResponse {
  text: string
  finishReason?: FinishReason
  usage?: TokenUsage
  raw?: unknown
}

export interface LLM {
  readonly metadata: { model: string; contextWindow: number }
  chat(params: ChatParams & { stream: true }): Promise<AsyncIterable<ChatResponseChunk>>
  chat(params: ChatParams & { stream?: false }): Promise<ChatResponse>
  complete(params: CompletionParams & { stream: true }): Promise<AsyncIterable<CompletionResponse>>
  complete(params: CompletionParams & { stream?: false }): Promise<CompletionResponse>
}

export interface EmbeddingModel {
  /** Stored with an index, which refuses vectors from any other model. */
  readonly model: string
  getTextEmbedding(text: string): Promise<number[]>
  getTextEmbeddingsBatch(texts: string[]): Promise<number[][]>
  getQueryEmbedding(query: string): Promise<number[]>
}
