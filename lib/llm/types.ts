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
    /** Signatures and the like, under the name of the provider that wants them back. */
    providerData?: JsonObject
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
  /** The next piece of the model's reasoning, which is not part of the answer. */
  reasoningDelta?: string
  /** The deltas before this chunk, joined. They turned out to be reasoning: discard them. */
  retract?: string
  options?: ChatMessage['options']
  finishReason?: FinishReason
  usage?: TokenUsage
  raw?: unknown
}

export interface CompletionParams extends Pick<ChatParams, 'responseFormat' | 'signal'> {
  prompt: MessageContent
}

export interface CompletionResponse extends Pick<ChatResponseChunk, 'retract'> {
  text: string
  finishReason?: FinishReason
  usage?: TokenUsage
  raw?: unknown
}

export interface ModelMetadata {
  model: string
  /** In tokens. */
  contextWindow: number
  /** `false` once the model is known to be without tool calling. */
  callsTools?: boolean
}

/** What can be set on any kind of model. */
export interface ModelSettings extends Partial<Omit<ModelMetadata, 'model'>> {
  /** Retries after 429, 5xx or a lost connection. Default: 3. */
  maxRetries?: number
  /** The longest silence from the model, in milliseconds. */
  timeout?: number
}

export interface LLM {
  readonly metadata: ModelMetadata
  chat(params: ChatParams & { stream: true }): Promise<AsyncIterable<ChatResponseChunk>>
  chat(params: ChatParams & { stream?: false }): Promise<ChatResponse>
  complete(params: CompletionParams & { stream: true }): Promise<AsyncIterable<CompletionResponse>>
  complete(params: CompletionParams & { stream?: false }): Promise<CompletionResponse>
}

/** Text, a whole response, or a stream of either kind of piece. */
export type CustomReply = string | ChatResponse | AsyncIterable<string | Partial<ChatResponseChunk>>

/** A model of your own. Only `chat` is needed, and it may stream or not, whatever `stream` asks. */
export interface CustomModel {
  readonly metadata?: Partial<ModelMetadata>
  chat(params: ChatParams & { stream: boolean }): CustomReply | Promise<CustomReply>
  complete?: LLM['complete']
}

export interface AiSdkModel {
  readonly specificationVersion: 'v2' | 'v3' | 'v4'
  readonly provider: string
  readonly modelId: string
}

/** What an AI SDK provider gives, such as `anthropic(name)`. */
export interface AiSdkLanguageModel extends AiSdkModel {
  doGenerate(options: never): PromiseLike<unknown>
  doStream(options: never): PromiseLike<unknown>
}

export interface AiSdkEmbeddingModel extends AiSdkModel {
  readonly maxEmbeddingsPerCall?: PromiseLike<number | undefined> | number | undefined
  doEmbed(options: never): PromiseLike<unknown>
}

/** What every `llm` option takes. Each `LLM` is also a `CustomModel`. */
export type ModelSource = CustomModel | AiSdkLanguageModel

/** What every `embedModel` option takes. */
export type EmbeddingSource = EmbeddingModel | AiSdkEmbeddingModel

/** What a model call tells the scope that it was made in, beside its reply. */
export type ModelNews =
  | { kind: 'reasoning'; callId: string; delta: string }
  /** `text`, which the call has streamed as its answer, was reasoning. */
  | { kind: 'retract'; callId: string; text: string }
  /** The call tries again in `ms`. `reason` is a sentence for the user. */
  | { kind: 'wait'; callId: string; ms: number; reason: string }
  /** Something that the user must be told, such as that an image was left out. */
  | { kind: 'notice'; text: string }
  | { kind: 'end'; callId: string }

declare module '../core/scope.ts' {
  interface AppScope {
    /** What `Settings` gives inside this application. `null` is no model. */
    readonly models?: { llm?: ModelSource | null; embedModel?: EmbeddingSource | null }
  }
  interface Scope {
    onModelNews?: (news: ModelNews) => void
    /** The most that one reply may hold, with its reasoning and tool arguments. */
    maxReplyBytes?: number
  }
}

export interface EmbeddingModel {
  /** Stored with an index, which refuses vectors from any other model. */
  readonly model: string
  getTextEmbedding(text: string): Promise<number[]>
  getTextEmbeddingsBatch(texts: string[]): Promise<number[][]>
  getQueryEmbedding(query: string): Promise<number[]>
}
