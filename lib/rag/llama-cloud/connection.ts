/** How to reach LlamaCloud. Kept apart from `client.ts`, whose types need the optional package. */
export interface LlamaCloudConnection {
  /** Default: `LLAMA_CLOUD_API_KEY`. */
  apiKey?: string
  /** Default: `LLAMA_CLOUD_BASE_URL`, or LlamaCloud's own address. */
  baseUrl?: string
  /** Default: `LLAMA_CLOUD_ORGANIZATION_ID`, or the key's own organization. */
  organizationId?: string
}

/** A project and one of its indexes, by name. The page sends one as `llamaCloudPipeline`. */
export interface LlamaCloudPipeline {
  project: string
  pipeline: string
}

export function defaultPipeline(): LlamaCloudPipeline {
  return {
    project: process.env.LLAMA_CLOUD_PROJECT_NAME || 'Default',
    pipeline: process.env.LLAMA_CLOUD_INDEX_NAME ?? '',
  }
}
