import { RemoteEmbedding } from '../remote-embedding.ts'
import type { AiSdkEmbeddingModel } from '../types.ts'
import { providerName } from './ai-sdk-provider.ts'
import type { EmbeddingModel } from './specification.ts'
import { toModelError } from './to-model-error.ts'

const longestBatch = 64

/** An embedding model of the AI SDK. */
export function aiSdkEmbedding(source: AiSdkEmbeddingModel): RemoteEmbedding {
  const callee = { model: source.modelId, settings: { model: 'the embedModel option' } }
  return new RemoteEmbedding({
    model: source.modelId,
    callee: () => callee,
    attributes: () => ({ 'gen_ai.provider.name': providerName(source) }),
    batchSize: async () => Math.min((await source.maxEmbeddingsPerCall) || Infinity, longestBatch),
    async embed(values, abortSignal) {
      try {
        const { embeddings, usage } = await (source as EmbeddingModel).doEmbed({
          values,
          abortSignal,
        })
        return { vectors: embeddings, inputTokens: usage?.tokens }
      } catch (error) {
        abortSignal.throwIfAborted()
        throw toModelError(error, callee)
      }
    },
  })
}
