import type { Attributes } from '@opentelemetry/api'
import { FlowhostError } from '../core/error.ts'
import { scopedSignal } from '../core/scope.ts'
import { inSpan } from '../core/span.ts'
import { Retries } from './call/retries.ts'
import { Deadline, untilAborted } from '../core/deadline.ts'
import { type Callee, settingsOf, silenceError } from './errors/model-error.ts'
import { estimateTokens } from './window/tokens.ts'
import type { EmbeddingModel, ModelSettings } from './types.ts'

export interface Embeddings {
  vectors: unknown[]
  inputTokens?: number
}

/** Translates for one kind of embedding model. */
export interface EmbeddingProvider extends Pick<ModelSettings, 'maxRetries' | 'timeout'> {
  model: string
  dimensions?: number
  batchSize(): number | Promise<number>
  callee(): Callee
  attributes(): Attributes
  /** Makes one attempt. */
  embed(texts: string[], signal: AbortSignal): Promise<Embeddings>
}

/** Well under the 300,000 that OpenAI allows in one request. */
const tokensPerRequest = 100_000

/** Batches, cancels, retries, traces and checks the requests to any embedding provider. */
export class RemoteEmbedding implements EmbeddingModel {
  readonly model: string
  readonly #provider: EmbeddingProvider
  #length: number | undefined

  constructor(provider: EmbeddingProvider) {
    this.model = provider.model
    this.#provider = provider
    this.#length = provider.dimensions
  }

  async getTextEmbedding(text: string): Promise<number[]> {
    const [vector] = await this.getTextEmbeddingsBatch([text])
    return vector!
  }

  getQueryEmbedding(query: string): Promise<number[]> {
    return this.getTextEmbedding(query)
  }

  async getTextEmbeddingsBatch(texts: string[]): Promise<number[][]> {
    const all: number[][] = []
    for (const batch of batchesOf(texts, await this.#provider.batchSize())) {
      const attributes = { ...this.#provider.attributes(), 'gen_ai.request.model': this.model }
      const { vectors } = await inSpan(
        { kind: 'embedding', name: this.model, attributes },
        () => this.#request(batch.map((text) => text.toWellFormed() || ' ')),
        ({ inputTokens }) => (inputTokens ? { usage: { inputTokens, outputTokens: 0 } } : {}),
      )
      all.push(...this.#checked(vectors, batch.length))
    }
    return all
  }

  async #request(texts: string[]): Promise<Embeddings> {
    const provider = this.#provider
    const { maxRetries, timeout = 300_000 } = provider
    const signal = scopedSignal()
    const retries = new Retries(maxRetries, signal)
    for (;;) {
      const deadline = new Deadline(timeout, () => silenceError(provider.callee(), timeout), signal)
      try {
        return await untilAborted(provider.embed(texts, deadline.signal), deadline.signal)
      } catch (error) {
        await retries.waitOrThrow(error)
      } finally {
        deadline.release()
      }
    }
  }

  /** A bad vector would spoil an index without any sign, so each is checked. */
  #checked(vectors: unknown[], count: number): number[][] {
    if (vectors.length !== count) this.#reject(`${vectors.length} vectors for ${count} texts`)
    let length = this.#length
    for (const vector of vectors) {
      if (!Array.isArray(vector) || !vector.every(Number.isFinite)) {
        this.#reject('a vector that holds something other than finite numbers')
      }
      if (vector.every((value) => value === 0)) this.#reject('a vector that is all zero')
      length ??= vector.length
      if (vector.length !== length) {
        this.#reject(`a vector of length ${vector.length} instead of ${length}`)
      }
    }
    this.#length = length
    return vectors as number[][]
  }

  #reject(what: string): never {
    const setting = settingsOf(this.#provider.callee()).model
    throw new FlowhostError(
      'invalid_embedding',
      `The embedding model "${this.model}" returned ${what}. Check that ${setting} names an embedding model on that server.`,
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
