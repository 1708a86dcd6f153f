import { FlowhostError } from '../../../core/error.ts'
import type { EmbeddingModel } from '../../../llm/types.ts'

export async function embedTexts(model: EmbeddingModel, texts: string[]): Promise<Float32Array[]> {
  const vectors = await model.getTextEmbeddingsBatch(texts)
  if (vectors?.length !== texts.length) {
    throw invalid(model, `${vectors?.length ?? 'no'} vectors for ${texts.length} texts`)
  }
  if (vectors.some((vector) => vector?.length !== vectors[0]?.length)) {
    throw invalid(model, 'vectors of different lengths')
  }
  return vectors.map((vector) => toUnitVector(model, vector))
}

/** Rejects unless the model embeds a harmless text. */
export async function probeModel(model: EmbeddingModel): Promise<true> {
  await embedTexts(model, ['Is the model there?'])
  return true
}

export async function embedQuery(model: EmbeddingModel, query: string): Promise<Float32Array> {
  return toUnitVector(model, await model.getQueryEmbedding(query))
}

/** Stores compare by dot product, which is the cosine once vectors have length 1. */
function toUnitVector(model: EmbeddingModel, vector: number[]): Float32Array {
  const length = Math.sqrt(vector?.reduce((sum, value) => sum + value * value, 0))
  if (!Number.isFinite(length) || length === 0) {
    throw invalid(model, 'a vector that is empty, all zero or not finite')
  }
  return new Float32Array(vector).map((value) => value / length)
}

function invalid({ model }: EmbeddingModel, what: string): FlowhostError {
  return new FlowhostError('invalid_embedding', `The embedding model "${model}" returned ${what}.`)
}
