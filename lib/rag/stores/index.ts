export { EmbeddedVectorStore, type EmbeddedVectorStoreOptions } from './embedded/embedded-store.ts'
export { MilvusVectorStore, type MilvusVectorStoreOptions } from './milvus/milvus-store.ts'
export { QdrantVectorStore, type QdrantVectorStoreOptions } from './qdrant/qdrant-store.ts'
export type { VectorStore } from './vector-store.ts'
