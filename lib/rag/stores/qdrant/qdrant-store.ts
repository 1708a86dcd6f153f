import { FlowhostError } from '../../../core/error.ts'
import { batchesOf } from '../batches.ts'
import type {
  Chunk,
  ChunkMark,
  Hit,
  IndexedChunk,
  Manifest,
  ReadChunksOptions,
  StoredChunk,
  StoreQuery,
  VectorStore,
} from '../vector-store.ts'
import { Collection } from './collection.ts'
import { Connection } from './connection.ts'
import { oneOf, rangeFields } from './filter.ts'
import { endTag, pointBatches, queryBody } from './points.ts'

export interface QdrantVectorStoreOptions {
  /** Used as written, with its port and path. Default: `QDRANT_URL`, or `http://localhost:6333`. */
  url?: string
  /** Default: `QDRANT_API_KEY`. */
  apiKey?: string
  /** Default: `QDRANT_COLLECTION`, or `flowhost`. It is created on the first write. */
  collectionName?: string
  /** Milliseconds for one request. Default: 30,000. */
  timeout?: number
  /** Further attempts after a lost connection, a 429 or a 5xx. Default: 3. */
  maxRetries?: number
}

const markFields = ['source', 'revision', 'position', 'isLast']
const valuesPerFilter = 256

/** Keeps an index in a collection on Qdrant 1.16 or later, which also fuses hybrid queries. */
export class QdrantVectorStore implements VectorStore {
  readonly collectionName: string
  readonly #collection: Collection

  constructor(options: QdrantVectorStoreOptions = {}) {
    if ('client' in options) {
      throw new FlowhostError(
        'invalid_option',
        'Give QdrantVectorStore url and apiKey, not a client.',
      )
    }
    const { env } = process
    this.collectionName = options.collectionName ?? (env.QDRANT_COLLECTION || 'flowhost')
    const connection = new Connection({
      url: options.url ?? (env.QDRANT_URL || 'http://localhost:6333'),
      apiKey: options.apiKey ?? env.QDRANT_API_KEY,
      timeout: options.timeout ?? 30_000,
      maxRetries: options.maxRetries ?? 3,
    })
    this.#collection = new Collection(connection, this.collectionName)
  }

  manifest(): Promise<Manifest | undefined> {
    return this.#collection.manifest()
  }

  create(manifest: Manifest): Promise<void> {
    return this.#collection.create(manifest)
  }

  setManifest(manifest: Manifest): Promise<void> {
    return this.#collection.setManifest(manifest)
  }

  drop(): Promise<void> {
    return this.#collection.drop()
  }

  async add(chunks: readonly IndexedChunk[]): Promise<void> {
    for (const points of pointBatches(chunks)) await this.#collection.upsert(points)
  }

  async remove(revisions: readonly string[]): Promise<void> {
    for (const batch of batchesOf(revisions, valuesPerFilter)) {
      await this.#collection.delete({ must: [oneOf('revision', batch)] })
    }
  }

  async ends(sources?: readonly string[]): Promise<ChunkMark[]> {
    const isEnd = oneOf('tags', [endTag])
    if (!sources) return this.#collection.scroll({ must: [isEnd] }, markFields)
    const marks: ChunkMark[][] = []
    for (const batch of batchesOf(sources, valuesPerFilter)) {
      const filter = { must: [isEnd, oneOf('source', batch)] }
      marks.push(await this.#collection.scroll(filter, markFields))
    }
    return marks.flat()
  }

  async read(
    revision: string,
    from: number,
    to: number,
    options?: ReadChunksOptions,
  ): Promise<StoredChunk[]> {
    const must = [oneOf('revision', [revision]), { key: 'position', range: { gte: from, lt: to } }]
    const fields = [...markFields, 'partition', 'node']
    const chunks = await this.#collection.scroll<Chunk>({ must }, fields, options)
    return chunks.sort((a, b) => a.position - b.position)
  }

  async search(query: StoreQuery): Promise<Hit[]> {
    if (!query.embedding && !query.keywords?.indices.length) return []
    for (const field of query.condition ? rangeFields(query.condition) : []) {
      await this.#collection.ensureIndex(field, 'float')
    }
    const points = await this.#collection.query<Pick<Chunk, 'node'>>(queryBody(query))
    return points.map(({ payload, score }) => ({ node: payload.node, score }))
  }
}
