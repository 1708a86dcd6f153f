import { isRecord } from '../../core/json.ts'
import { type Callee, unreadableError } from '../errors/model-error.ts'
import { type EmbeddingProvider, RemoteEmbedding } from '../remote-embedding.ts'
import { type ConnectionOptions, ModelServer } from './model-server.ts'

export interface OpenAIEmbeddingOptions extends ConnectionOptions {
  /** Default: `text-embedding-3-small`. */
  model?: string
  /** Asks for shorter vectors, from models that can give them. */
  dimensions?: number
  /** The most texts in one request. Default: 64. */
  embedBatchSize?: number
}

/** An embedding model on OpenAI or on any compatible server. */
export class OpenAIEmbedding extends RemoteEmbedding {
  constructor(options: OpenAIEmbeddingOptions | string = {}) {
    super(providerFor(typeof options === 'string' ? { model: options } : options))
  }
}

function providerFor(options: OpenAIEmbeddingOptions): EmbeddingProvider {
  const { model = 'text-embedding-3-small', dimensions, maxRetries, timeout } = options
  const server = new ModelServer(options)
  const callee = (): Callee => server.callee(model, 'EMBEDDING_MODEL')
  return {
    model,
    dimensions,
    maxRetries,
    timeout,
    callee,
    batchSize: () => options.embedBatchSize ?? 64,
    attributes: () => server.attributes,
    async embed(input, signal) {
      // Left to itself the client asks for base64, and garbles the floats that some servers send.
      const request = { model, input, dimensions, encoding_format: 'float' as const }
      const body = await server.open(callee(), signal, (client, options) =>
        client.embeddings.create(request, options),
      )
      const { data, usage } = await body.json()
      if (!Array.isArray(data)) throw unreadableError(body.callee)
      const vectors = data
        .filter(isRecord)
        .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
        .map(({ embedding }) =>
          typeof embedding === 'string' ? decodeFloats(embedding) : embedding,
        )
      return { vectors, inputTokens: isRecord(usage) ? Number(usage.prompt_tokens) : undefined }
    },
  }
}

/** For servers that send base64 whatever was asked for. */
function decodeFloats(base64: string): number[] {
  const bytes = Buffer.from(base64, 'base64')
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readFloatLE(index * 4))
}
