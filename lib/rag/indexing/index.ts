export type { DocumentAccess } from './access.ts'
export { openIndex } from './open-index.ts'
export type { ReadRequest, ReadTool, ReadToolOptions } from './read-tool/read-tool.ts'
export {
  StorageContext,
  storageContextFromDefaults,
  type StorageContextOptions,
} from './storage-context.ts'
export type { Transformation, TransformedNodes } from './transformations.ts'
export {
  loadIndexFromStorage,
  VectorStoreIndex,
  type VectorStoreIndexOptions,
} from './vector-store-index.ts'
