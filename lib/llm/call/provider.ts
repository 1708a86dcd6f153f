import type { Attributes } from '@opentelemetry/api'
import type { TokenUsage } from '../../core/span.ts'
import type { Callee } from '../errors/model-error.ts'
import type { ChatMessage, ChatParams, FinishReason, ModelMetadata } from '../types.ts'

/** Its messages take turns, and each tool call in them is followed by its one result. */
export interface ModelRequest extends ChatParams {
  stream: boolean
  signal: AbortSignal
}

/** A piece of a reply. */
export interface ReplyPart {
  text?: string
  reasoning?: string
  /** The size of what the provider is collecting for later, such as a tool's arguments. */
  heldBytes?: number
  /** The text so far was reasoning. */
  retracts?: boolean
  /** Merged with those of earlier parts. */
  options?: ChatMessage['options']
  finishReason?: FinishReason
  usage?: TokenUsage
  /** The reply's id, and the model that really wrote it. */
  id?: string
  model?: string
  /** The reply came from another of our models, which has recorded its usage. */
  isRelayed?: boolean
  raw?: unknown
}

/**
 * Parts in the batches in which they arrived, which saves a promise for each. An empty batch is a
 * sign of life.
 */
export type ReplyParts = AsyncIterable<Iterable<ReplyPart>>

export interface ProviderFacts extends ModelMetadata {
  seesImages?: boolean
  /** Whether the server cuts a prompt that is too long, instead of refusing it. */
  truncates?: 'surely' | 'perhaps'
}

/** Translates between our messages and one kind of model. `ModelCall` does everything else. */
export interface Provider {
  /** Learns what the facts depend on. It is awaited before each call. */
  prepare?(): Promise<void>
  facts(): ProviderFacts
  callee(): Callee
  attributes?(): Attributes
  /** The longest silence, in milliseconds, unless the user has set one. */
  patience(stream: boolean): number
  /** Makes one attempt. It resolves once the request is accepted, and fails with a `ModelError`. */
  send(request: ModelRequest): Promise<ReplyParts>
}
