import { FlowhostError } from '../../core/error.ts'
import { currentScope } from '../../core/scope.ts'
import { inSpan } from '../../core/span.ts'
import type { EmbeddingModel } from '../../llm/types.ts'
import type { NodeWithScore, TextNode, TextNodeInit } from '../../documents/index.ts'
import { loadAnalysis } from '../analysis/load.ts'
import type { IndexRetrieverOptions } from '../querying/base-index.ts'
import {
  type Query,
  queryText,
  type Retriever,
  type RetrieverOptions,
} from '../querying/retriever.ts'
import { type Condition, toCondition } from '../stores/condition.ts'
import { toUnitScore } from '../stores/fusion.ts'
import type { Hit, Manifest, StoreQuery, VectorStore } from '../stores/vector-store.ts'
import { currentGate, noteRead } from './access.ts'
import { embedQuery } from './revisions/embed.ts'
import { checkAnalysis, checkModel } from './revisions/manifest.ts'
import { sharedPartition } from './revisions/revisions.ts'
import { withUploadPassages, withWholeUploads } from './uploads/upload-passages.ts'
import { uploadSource } from './uploads/uploads.ts'

export type RetrievalMode = NonNullable<RetrieverOptions['mode']>

export interface SearchedIndex {
  store: VectorStore
  embedModel(): EmbeddingModel | undefined
  /** Awaited before each search. Undefined while the store is empty. */
  ready(): Promise<Manifest | undefined>
  /** Makes nodes of what the store gave. */
  toNodes(stored: readonly TextNodeInit[]): Promise<TextNode[]>
}

export const retrievalModes: readonly RetrievalMode[] = ['hybrid', 'dense', 'keyword']

/** A pasted page is a fair query. More would only outgrow the embedding model's input. */
const longestQuery = 6000

/** How far down its ranking a store that cannot filter by access is searched. */
const deepestSearch = 16_384

/** Searches one store, and within it the uploads of the current chat. */
export class StoreRetriever implements Retriever {
  similarityTopK: number
  readonly #index: SearchedIndex
  readonly #mode: RetrievalMode
  readonly #condition: Condition | undefined
  readonly #wholeUploads: boolean

  constructor(index: SearchedIndex, options: IndexRetrieverOptions) {
    const { similarityTopK = 5, mode = 'hybrid', filters } = options
    if (!Number.isInteger(similarityTopK) || similarityTopK < 1) {
      throw new FlowhostError('invalid_option', 'similarityTopK must be a whole number above 0.')
    }
    if (!retrievalModes.includes(mode)) {
      const message = `"${mode}" is not a retrieval mode. Use ${retrievalModes.join(', ')}.`
      throw new FlowhostError('invalid_option', message)
    }
    this.similarityTopK = similarityTopK
    this.#index = index
    this.#mode = mode
    this.#condition = toCondition(filters)
    this.#wholeUploads = options.wholeUploads ?? false
  }

  async retrieve(query: Query): Promise<NodeWithScore[]> {
    const text = queryText(query).slice(0, longestQuery).toWellFormed()
    const model = this.#mode === 'keyword' ? undefined : this.#index.embedModel()
    if (this.#mode === 'dense' && !model) {
      const message = 'Dense search needs an embedding model. Set EMBEDDING_MODEL.'
      throw new FlowhostError('no_embedding_model', message)
    }
    const attributes = { 'gen_ai.retrieval.top_k': this.similarityTopK }
    const hits = await inSpan(
      { kind: 'retrieval', name: model ? this.#mode : 'keyword', attributes, input: text },
      () => this.#search(text, model),
      (found) => ({ output: found.map(({ node, score }) => ({ id: node.id_, score })) }),
    )
    for (const { node } of hits) noteRead(node)
    const nodes = await this.#index.toNodes(hits.map(({ node }) => node))
    return nodes.map((node, index) => ({ node, score: hits[index]!.score }))
  }

  async #search(text: string, model: EmbeddingModel | undefined): Promise<Hit[]> {
    const { store, ready } = this.#index
    const manifest = await ready()
    if (!manifest) return []

    const query = {
      ...(await this.#vectorsOf(text, manifest, model)),
      condition: this.#condition,
      limit: this.similarityTopK,
    }
    const search = async (partitions: string[]): Promise<Hit[]> => {
      const hits = await searchReadable(store, { ...query, partitions })
      if (!query.keywords || !query.embedding) return hits
      return hits.map(({ node, score }) => ({ node, score: toUnitScore(score) }))
    }
    const uploads = (currentScope().uploadIds ?? []).map(uploadSource)
    const hits = await search([sharedPartition, ...uploads])
    if (uploads.length === 0) return hits
    const among = { ...query, store, uploads, search }
    const passages = await withUploadPassages(hits, among)
    return this.#wholeUploads ? withWholeUploads(passages, among) : passages
  }

  async #vectorsOf(
    text: string,
    manifest: Manifest,
    model: EmbeddingModel | undefined,
  ): Promise<Pick<StoreQuery, 'keywords' | 'embedding'>> {
    if (!text.trim()) return {}
    if (model) checkModel(manifest, model)
    const embedding = model && (await embedQuery(model, text))
    if (embedding) checkModel(manifest, model, embedding.length)
    if (this.#mode === 'dense') return { embedding }

    checkAnalysis(manifest)
    const { queryVector } = await loadAnalysis()
    return { embedding, keywords: queryVector(text) }
  }
}

/** The best hits that the user may read, whether or not the store knows how to filter for them. */
async function searchReadable(store: VectorStore, query: StoreQuery): Promise<Hit[]> {
  const gate = currentGate()
  const access = gate.condition
  if (!access) return store.search(query)
  for (let { limit } = query; ; limit = Math.min(limit * 4, deepestSearch)) {
    const hits = await store.search({ ...query, access, limit })
    const readable = hits.filter(({ node }) => gate.admitsNode(node))
    const isExhausted = hits.length < limit || limit >= deepestSearch
    if (readable.length >= query.limit || isExhausted) return readable.slice(0, query.limit)
  }
}
