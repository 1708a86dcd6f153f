import type { JsonObject } from '../../core/json.ts'

// The part of the AI SDK's provider specification that we use, over its versions 2 to 4. Its own
// types would tie our users to the one version that we install.

export interface LanguageModel {
  readonly specificationVersion: string
  readonly provider: string
  readonly modelId: string
  doGenerate(options: object): PromiseLike<Generated>
  doStream(options: object): PromiseLike<{ stream: ReadableStream<Part> }>
}

export interface EmbeddingModel {
  doEmbed(options: object): PromiseLike<{ embeddings: unknown[]; usage?: { tokens?: number } }>
}

/** A number in version 2. */
export type TokenCount = number | { total?: number } | undefined

export interface Ending {
  /** A string in version 2. */
  finishReason?: string | { unified: string; raw?: string }
  usage?: { inputTokens: TokenCount; outputTokens: TokenCount; totalTokens?: number }
}

export interface Generated extends Ending {
  content: Part[]
  warnings?: Warning[]
  response?: { id?: string; modelId?: string }
}

/** A part of a stream, or of a whole reply's content. */
export interface Part extends Ending {
  type: string
  id?: string
  modelId?: string
  delta?: string
  text?: string
  toolCallId?: string
  toolName?: string
  input?: string
  providerExecuted?: boolean
  providerMetadata?: Record<string, JsonObject>
  warnings?: Warning[]
  error?: unknown
}

export interface Warning {
  feature?: string
  setting?: string
  details?: string
  message?: string
}

/**
 * One part of a reply, as `providerData` keeps it. Providers sign parts, and want them back
 * unchanged and in order. Text and calls are in the message, so only their places are here.
 */
export type Block = {
  type: 'reasoning' | 'text' | 'tool-call'
  text?: string
  length?: number
  providerOptions?: Record<string, JsonObject>
}

export function dataKey({ provider, modelId }: LanguageModel): string {
  return `${provider}/${modelId}`
}
