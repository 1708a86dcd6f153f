import { FlowhostError } from '../core/error.ts'
import type { EmbeddingModel, EmbeddingSource, LLM, ModelSource } from './types.ts'

export function isLLM(source: ModelSource): source is LLM {
  return 'chat' in source && !!source.complete && !!source.metadata
}

/** Any model as an `LLM`. */
export function toLLM(source: ModelSource): LLM {
  if (isLLM(source)) return source
  throw new FlowhostError('invalid_model', 'This kind of model is not supported.')
}

/** Any embedding model as an `EmbeddingModel`. */
export function toEmbeddingModel(source: EmbeddingSource): EmbeddingModel {
  if ('getTextEmbeddingsBatch' in source) return source
  throw new FlowhostError('invalid_model', 'This kind of embedding model is not supported.')
}
