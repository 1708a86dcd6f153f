import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { scopedSignal } from '../../core/scope.ts'
import { inSpan } from '../../core/span.ts'
import { estimateTokens } from '../tokens.ts'
import type { EmbeddingModel } from '../types.ts'
import { unreadableError } from '../model-error.ts'
import { type ConnectionOptions, ModelServer } from './model-server.ts'

export interface OpenAIEmbeddingOptions extends ConnectionOptions {
  /** Default: `text-embedding-3-small`. */
  model?: string
  /** Asks for shorter vectors, from models that can give them. */
  dimensions?: number
  /** The most texts in one request. Default: 64. */
  embedBatchSize?: number
}

interface Embeddings {
  items: unknown[]
  inputTokens: number
}

/** Well under the 300,000 that OpenAI allows in one request. */
const tokensPerRequest = 100_000

/** An embedding model on OpenAI or on any compatible server. */
export class OpenAIEmbedding implements EmbeddingModel {
  readonly model: string
  readonly #options: OpenAIEmbeddingOptions
  readonly #server: ModelServer
  #length: number | undefined

  constructor(options: OpenAIEmbeddingOptions | string = {}) {
    this.#options = typeof options === 'string' ? { model: options } : options
    this.#server = new ModelServer(this.#options)
    this.#length = this.#options.dimensions
    this.model = this.#options.model ?? 'text-embedding-3-small'
  }

  async getTextEmbedding(text: string): Promise<number[]> {
    const [vector] = await this.getTextEmbeddingsBatch([text])
    return vector!
  }

  getQueryEmbedding(query: string): Promise<number[]> {
    return this.getTextEmbedding(query)
  }

  async getTextEmbeddingsBatch(texts: string[]): Promise<number[][]> {
    const vectors: number[][] = []
    for (const batch of batchesOf(texts, this.#options.embedBatchSize ?? 64)) {
      const attributes = { ...this.#server.attributes, 'gen_ai.request.model': this.model }
      const { items } = await inSpan(
        { kind: 'embedding', name: this.model, attributes },
        () => this.#request(batch),
        ({ inputTokens }) => ({ usage: { inputTokens, outputTokens: 0 } }),
      )
      vectors.push(...this.#vectorsIn(items, batch.length))
    }
    return vectors
  }

  #request(texts: string[]): Promise<Embeddings> {
    const signal = scopedSignal()
    const request = {
      model: this.model,
      input: texts.map((text) => text.toWellFormed() || ' '),
      dimensions: this.#options.dimensions,
      // Left to itself the client asks for base64, and garbles the floats that some servers send.
      encoding_format: 'float' as const,
    }
    return this.#server.retries(signal).run(async () => {
      const body = await this.#server.open({
        model: this.model,
        variable: 'EMBEDDING_MODEL',
        timeout: 300_000,
        signal,
        send: (client, options) => client.embeddings.create(request, options),
      })
      const { data, usage } = await body.json()
      if (!Array.isArray(data)) throw unreadableError(body.callee)
      return { items: data, inputTokens: (isRecord(usage) && Number(usage.prompt_tokens)) || 0 }
    })
  }

  /** A bad vector would spoil an index without any sign, so each is checked. */
  #vectorsIn(items: unknown[], count: number): number[][] {
    const entries = items.filter(isRecord)
    if (entries.length !== count) this.#reject(`${entries.length} vectors for ${count} texts`)
    let length = this.#length
    const vectors = entries
      .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
      .map(({ embedding }) => {
        const vector = typeof embedding === 'string' ? decodeFloats(embedding) : embedding
        if (!Array.isArray(vector) || !vector.every(Number.isFinite)) {
          this.#reject('a vector that holds something other than finite numbers')
        }
        if (vector.every((value) => value === 0)) this.#reject('a vector that is all zero')
        length ??= vector.length
        if (vector.length !== length) {
          this.#reject(`a vector of length ${vector.length} instead of ${length}`)
        }
        return vector as number[]
      })
    this.#length = length
    return vectors
  }

  #reject(what: string): never {
    throw new FlowhostError(
      'invalid_embedding',
      `The embedding model "${this.model}" returned ${what}. Check that EMBEDDING_MODEL names an embedding model on that server.`,
    )
  }
}

function* batchesOf(texts: string[], size: number): Generator<string[]> {
  let batch: string[] = []
  let tokens = 0
  for (const text of texts) {
    const cost = estimateTokens(text)
    if (batch.length > 0 && (batch.length >= size || tokens + cost > tokensPerRequest)) {
      yield batch
      batch = []
      tokens = 0
    }
    batch.push(text)
    tokens += cost
  }
  if (batch.length > 0) yield batch
}

/** For servers that send base64 whatever was asked for. */
function decodeFloats(base64: string): number[] {
  const bytes = Buffer.from(base64, 'base64')
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readFloatLE(index * 4))
}
