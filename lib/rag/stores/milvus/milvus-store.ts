import { FlowhostError } from '../../../core/error.ts'
import { batchesOf } from '../batches.ts'
import type {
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
import { oneOf, withIds } from './filter.ts'
import { collectionNameOf, type MilvusVectorStoreOptions } from './options.ts'
import { rank } from './rank.ts'
import { rowsPerWrite, type StoredMark, toRow } from './rows.ts'

export type { MilvusVectorStoreOptions }

const valuesPerFilter = 256

/** Keeps an index in a Milvus collection. It needs the package `@zilliz/milvus2-sdk-node`. */
export class MilvusVectorStore implements VectorStore {
  readonly collectionName: string
  readonly #collection: Collection
  readonly #dim: number | undefined

  constructor(options: MilvusVectorStoreOptions = {}) {
    this.collectionName = collectionNameOf(options)
    this.#collection = new Collection(new Connection(options), this.collectionName)
    this.#dim = options.dim
  }

  manifest(): Promise<Manifest | undefined> {
    return this.#collection.manifest()
  }

  async create(manifest: Manifest): Promise<void> {
    const { embedding } = manifest
    if (embedding && this.#dim !== undefined && this.#dim !== embedding.dimensions) {
      throw new FlowhostError(
        'invalid_option',
        `dim is ${this.#dim}, but "${embedding.model}" gives ${embedding.dimensions} dimensions. Correct dim, or leave it out.`,
      )
    }
    await this.#collection.create(manifest)
  }

  setManifest(manifest: Manifest): Promise<void> {
    return this.#collection.setManifest(manifest)
  }

  drop(): Promise<void> {
    return this.#collection.drop()
  }

  async add(chunks: readonly IndexedChunk[]): Promise<void> {
    for (const batch of batchesOf(chunks, rowsPerWrite)) {
      // Milvus refuses a request that has an id twice.
      const rows = new Map(batch.map((chunk) => [chunk.node.id_, toRow(chunk)]))
      await this.#collection.request('upsert', { data: [...rows.values()] })
    }
  }

  async remove(revisions: readonly string[]): Promise<void> {
    for (const batch of batchesOf(revisions, valuesPerFilter)) {
      const request = { filter: oneOf('revision', batch), consistency_level: 'Strong' }
      await this.#collection.request('deleteEntities', request)
    }
  }

  async ends(sources?: readonly string[]): Promise<ChunkMark[]> {
    const isEnd = 'is_end == true'
    const filters = sources
      ? [...batchesOf(sources, valuesPerFilter)].map(
          (some) => `${isEnd} and ${oneOf('source', some)}`,
        )
      : [isEnd]
    const marks: ChunkMark[] = []
    for (const filter of filters) {
      for (const { mark } of await this.#collection.select(filter, ['mark'])) {
        const { source, revision, position, isLast }: StoredMark = JSON.parse(mark)
        marks.push({ source, revision, position, isLast })
      }
    }
    return marks
  }

  async read(
    revision: string,
    from: number,
    to: number,
    options?: ReadChunksOptions,
  ): Promise<StoredChunk[]> {
    const filter = `${oneOf('revision', [revision])} and position >= ${from} and position < ${to}`
    const vectors =
      options?.embeddings && this.#collection.hasEmbeddings ? (['embedding'] as const) : []
    const rows = await this.#collection.select(filter, ['mark', 'node', ...vectors])
    return rows
      .map(({ mark, node, embedding }): StoredChunk => ({
        ...JSON.parse(mark),
        node: JSON.parse(node),
        ...(embedding && { embedding: Float32Array.from(embedding) }),
      }))
      .sort((a, b) => a.position - b.position)
  }

  async search(query: StoreQuery): Promise<Hit[]> {
    const scores = await rank(this.#collection, query)
    const nodes = new Map<string, string>()
    for (const ids of batchesOf([...scores.keys()], valuesPerFilter)) {
      const rows = await this.#collection.select(withIds(ids), ['id', 'node'])
      for (const { id, node } of rows) nodes.set(id, node)
    }
    return [...scores].flatMap(([id, score]) => {
      // A row may have been removed since it was ranked.
      const node = nodes.get(id)
      return node ? [{ node: JSON.parse(node), score }] : []
    })
  }
}
