export type { LlamaCloudConnection, LlamaCloudPipeline } from './connection.ts'
export { LlamaCloudIndex, type LlamaCloudIndexOptions } from './llama-cloud-index.ts'
