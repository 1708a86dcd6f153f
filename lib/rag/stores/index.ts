export { type Comparison, type Condition, matchesMetadata, type Scalar } from './condition.ts'
export { EmbeddedVectorStore, type EmbeddedVectorStoreOptions } from './embedded/embedded-store.ts'
export { candidateCount, fuse } from './fusion.ts'
export { MilvusVectorStore, type MilvusVectorStoreOptions } from './milvus/milvus-store.ts'
export type { MilvusClientConfig } from './milvus/options.ts'
export { QdrantVectorStore, type QdrantVectorStoreOptions } from './qdrant/qdrant-store.ts'
export type {
  Chunk,
  ChunkMark,
  Hit,
  IndexedChunk,
  Manifest,
  ReadChunksOptions,
  SparseVector,
  StoredChunk,
  StoreQuery,
  VectorStore,
} from './vector-store.ts'
