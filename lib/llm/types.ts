import type { ZodType } from 'zod'
import type { JsonObject } from '../core/json.ts'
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
}

export interface ToolResult {
  id: string
  result: string
  isError: boolean
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant'
  content: MessageContent
  options?: { toolCall?: ToolCall[]; toolResult?: ToolResult }
}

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
  responseFormat?: ZodType | JsonObject
  /** Inside a workflow, the run's own signal applies as well. */
  signal?: AbortSignal
}

export interface ChatResponse {
  message: ChatMessage
  usage?: TokenUsage
  raw?: unknown
}

export interface ChatResponseChunk {
  delta: string
  options?: ChatMessage['options']
  usage?: TokenUsage
  raw?: unknown
}

export interface CompletionResponse {
  text: string
  raw?: unknown
}

export interface LLM {
  readonly metadata: { model: string; contextWindow: number }
  chat(params: ChatParams & { stream: true }): Promise<AsyncIterable<ChatResponseChunk>>
  chat(params: ChatParams & { stream?: false }): Promise<ChatResponse>
  complete(params: { prompt: string; stream: true }): Promise<AsyncIterable<CompletionResponse>>
  complete(params: { prompt: string; stream?: false }): Promise<CompletionResponse>
}

export interface EmbeddingModel {
  /** Stored with an index, which refuses vectors from any other model. */
  readonly model: string
  getTextEmbedding(text: string): Promise<number[]>
  getTextEmbeddingsBatch(texts: string[]): Promise<number[][]>
  getQueryEmbedding(query: string): Promise<number[]>
}
