import type { TextNodeInit } from '../../documents/index.ts'
import type { Condition } from './condition.ts'

/** Weights by term id. */
export interface SparseVector {
  indices: Uint32Array
  values: Float32Array
}

/** How a store's vectors were made. Vectors that were made in another way cannot join them. */
export interface Manifest {
  /** The version of the text analysis. */
  analysis: number
  /** Null when the store has keywords only. */
  embedding: { model: string; dimensions: number } | null
  /** Random, so that two instances can tell whether they have the same index. */
  id?: string
}

/** A chunk's place. These marks are all the state that a sync has. */
export interface ChunkMark {
  /** The file, upload or document that it was cut from. */
  source: string
  /** Names one version of one source. */
  revision: string
  /** From 0. Chunks are written in this order. */
  position: number
  isLast: boolean
}

export interface Chunk extends ChunkMark {
  /** `shared`, or the name of a group of chunks that only some searches may see. */
  partition: string
  /** Plain JSON. */
  node: TextNodeInit & { id_: string }
}

export interface StoredChunk extends Chunk {
  /** Given when asked for, by a store that can. */
  embedding?: Float32Array
}

export interface IndexedChunk extends Chunk {
  /** BM25 weights without the inverse document frequency, which the store applies. */
  keywords: SparseVector
  /** Of length 1. */
  embedding?: Float32Array
}

export interface StoreQuery {
  /** Alone, it scores by BM25 and finds only chunks that share a term with it. */
  keywords?: SparseVector
  /** Alone, it scores by cosine. Together with `keywords`, as `fuse` in fusion.ts does. */
  embedding?: Float32Array
  partitions: readonly string[]
  condition?: Condition
  /**
   * A further condition, which leaves out documents that the user may not read. A store may ignore
   * it: every hit is checked again, and the search repeated with a higher limit.
   */
  access?: Condition
  limit: number
}

export interface Hit {
  node: Chunk['node']
  score: number
}

export interface ReadChunksOptions {
  embeddings?: boolean
}

/**
 * Where an index keeps its chunks. Text is analysed and embedded before it gets here, so every
 * store ranks alike. Apart from the first three, methods are called only once there is a manifest.
 */
export interface VectorStore {
  /** Undefined until `create` has been called. */
  manifest(): Promise<Manifest | undefined>
  /** Does nothing if the store exists, since another process may have been first. */
  create(manifest: Manifest): Promise<void>
  /** Removes every chunk and the manifest. */
  drop(): Promise<void>
  /** Replaces chunks that have the same node id. They are searchable when this resolves. */
  add(chunks: readonly IndexedChunk[]): Promise<void>
  remove(revisions: readonly string[]): Promise<void>
  /** The marks of the first and the last chunk of every revision, or of those of `sources`. */
  ends(sources?: readonly string[]): Promise<ChunkMark[]>
  /**
   * A revision's chunks, in order, from one position up to but not including another. A store that
   * gives their embeddings when asked saves unchanged text from being embedded again.
   */
  read(
    revision: string,
    from: number,
    to: number,
    options?: ReadChunksOptions,
  ): Promise<StoredChunk[]>
  /** Best first. */
  search(query: StoreQuery): Promise<Hit[]>
  /** Replaces the manifest. Without it, chunks keep the keywords of the version that wrote them. */
  setManifest?(manifest: Manifest): Promise<void>
  /** Throws an error with the code `index_damaged` if the stored data is. */
  verify?(): Promise<void>
}
