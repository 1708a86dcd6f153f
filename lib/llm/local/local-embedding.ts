import { scopedSignal } from '../../core/scope.ts'
import { inSpan } from '../../core/span.ts'
import { untilAborted } from '../../core/deadline.ts'
import { estimateTokens } from '../window/tokens.ts'
import type { EmbeddingModel } from '../types.ts'
import { modelCacheFolder, resolveModelSource } from './model-source.ts'
import { embedInThread, type LocalModel } from './model-thread.ts'

export interface LocalEmbeddingOptions {
  /** A Hugging Face name or a folder, with ONNX weights. Default: `Xenova/all-MiniLM-L6-v2`. */
  model?: string
  /** Which weights to load, such as `q8`. Default: `fp32`. */
  dtype?: string
  /** Default: `cls` for BGE models, otherwise `mean`. */
  pooling?: 'mean' | 'cls'
  /** Put before each query and each text. Default: what E5 models expect, for those. */
  queryPrefix?: string
  textPrefix?: string
  /** Where downloads are kept. Default: `MODEL_CACHE_DIR`, or `~/.cache/flowhost/models`. */
  cacheDir?: string
}

/** On a CPU, only short texts gain from sharing a batch. Long ones lose more to its padding. */
const tokensPerBatch = 512
const longestInput = 512

/** An embedding model that runs on this machine's CPU, in a worker thread. */
export class LocalEmbedding implements EmbeddingModel {
  readonly model: string
  readonly #local: LocalModel
  readonly #queryPrefix: string
  readonly #textPrefix: string

  constructor(source: LocalEmbeddingOptions | string = {}) {
    const options = typeof source === 'string' ? { model: source } : source
    const name = options.model || 'Xenova/all-MiniLM-L6-v2'
    const isE5 = /\be5-/i.test(name)
    this.model = `local:${name}`
    this.#queryPrefix = options.queryPrefix ?? (isE5 ? 'query: ' : '')
    this.#textPrefix = options.textPrefix ?? (isE5 ? 'passage: ' : '')
    this.#local = {
      source: resolveModelSource(name),
      dtype: options.dtype ?? 'fp32',
      pooling: options.pooling ?? (/\bbge-/i.test(name) ? 'cls' : 'mean'),
      cacheDir: options.cacheDir ?? modelCacheFolder(),
    }
  }

  async getTextEmbedding(text: string): Promise<number[]> {
    const [vector] = await this.getTextEmbeddingsBatch([text])
    return vector!
  }

  async getQueryEmbedding(query: string): Promise<number[]> {
    const [vector] = await this.#embed([this.#queryPrefix + query])
    return vector!
  }

  getTextEmbeddingsBatch(texts: string[]): Promise<number[][]> {
    return this.#embed(texts.map((text) => this.#textPrefix + text))
  }

  #embed(texts: string[]): Promise<number[][]> {
    const attributes = {
      'gen_ai.provider.name': 'transformers.js',
      'gen_ai.request.model': this.model,
    }
    return inSpan({ kind: 'embedding', name: this.model, attributes }, async () => {
      const signal = scopedSignal()
      const vectors = new Array<number[]>(texts.length)
      for (const positions of batchesByLength(texts)) {
        signal?.throwIfAborted()
        const batch = positions.map((position) => texts[position]!)
        const results = await untilAborted(embedInThread(this.#local, batch), signal)
        positions.forEach((position, index) => (vectors[position] = results[index]!))
      }
      return vectors
    })
  }
}

/** Positions of texts of like length. A batch is padded to its longest text, so mixing wastes work. */
export function batchesByLength(texts: readonly string[]): number[][] {
  const shortestFirst = texts
    .map((text, position) => ({ position, tokens: Math.min(estimateTokens(text), longestInput) }))
    .sort((a, b) => a.tokens - b.tokens)
  const batches: number[][] = []
  for (const { position, tokens } of shortestFirst) {
    const batch = batches.at(-1)
    if (batch && (batch.length + 1) * (tokens + 2) <= tokensPerBatch) batch.push(position)
    else batches.push([position])
  }
  return batches
}
