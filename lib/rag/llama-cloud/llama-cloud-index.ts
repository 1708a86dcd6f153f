import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { inSpan } from '../../core/span.ts'
import type { NodeWithScore } from '../../documents/index.ts'
import { BaseIndex } from '../querying/base-index.ts'
import { queryText, type Retriever, type RetrieverOptions } from '../querying/retriever.ts'
import { findIndex, type RemoteIndex } from './catalog.ts'
import { withLlamaCloud } from './client.ts'
import {
  defaultPipeline,
  type LlamaCloudConnection,
  type LlamaCloudPipeline,
} from './connection.ts'
import { search } from './search.ts'

export interface LlamaCloudIndexOptions extends LlamaCloudConnection {
  /** Default: `LLAMA_CLOUD_INDEX_NAME`. */
  name?: string
  /** Default: `LLAMA_CLOUD_PROJECT_NAME`, or `Default`. */
  projectName?: string
  /** The choice made in the page's selector. It takes the place of both names. */
  llamaCloudPipeline?: LlamaCloudPipeline
}

const pipelineSchema = z.object({ project: z.string().max(500), pipeline: z.string().max(500) })

/** Searches an index that LlamaCloud hosts. Nothing is sent until the first retrieval. */
export class LlamaCloudIndex extends BaseIndex {
  readonly name: string
  readonly projectName: string
  readonly #connection: LlamaCloudConnection
  #remote?: RemoteIndex

  constructor({
    name,
    projectName,
    llamaCloudPipeline,
    ...connection
  }: LlamaCloudIndexOptions = {}) {
    super()
    const defaults = defaultPipeline()
    this.name = llamaCloudPipeline?.pipeline || name || defaults.pipeline
    this.projectName = llamaCloudPipeline?.project || projectName || defaults.project
    this.#connection = connection
    if (!this.name) {
      throw new FlowhostError(
        'llama_cloud_index_missing',
        'No LlamaCloud index is chosen. Pick one in the selector, pass its name, or set LLAMA_CLOUD_INDEX_NAME.',
      )
    }
  }

  /**
   * The index that the request chose, or else the one in `options`. Only the two names are read
   * from the body, and a caller may name any index that the key can see.
   */
  static fromChatBody(chatBody: object, options: LlamaCloudIndexOptions = {}): LlamaCloudIndex {
    const chosen = choiceIn(chatBody) ?? choiceIn('data' in chatBody && chatBody.data)
    const parsed = pipelineSchema.nullish().safeParse(chosen)
    if (!parsed.success) {
      throw new FlowhostError(
        'invalid_request',
        '"llamaCloudPipeline" must be { "project": "...", "pipeline": "..." }.',
      )
    }
    const llamaCloudPipeline = parsed.data ?? options.llamaCloudPipeline
    return new LlamaCloudIndex({ ...options, llamaCloudPipeline })
  }

  asRetriever(options: RetrieverOptions = {}): Retriever {
    return { retrieve: async (query) => this.#retrieve(queryText(query), options) }
  }

  async #retrieve(query: string, options: RetrieverOptions): Promise<NodeWithScore[]> {
    if (!query.trim()) return []
    const attributes = { 'gen_ai.data_source.id': this.name }
    return inSpan({ kind: 'retrieval', name: this.name, attributes, input: query }, () =>
      withLlamaCloud(this.#connection, async (session) => {
        this.#remote ??= await findIndex(session, {
          project: this.projectName,
          pipeline: this.name,
        })
        return search(session, this.#remote, query, options)
      }),
    )
  }
}

function choiceIn(holder: unknown): unknown {
  return isRecord(holder) ? holder.llamaCloudPipeline : undefined
}
