import { createHash } from 'node:crypto'
import { type NodeWithScore, TextNode } from '../../documents/index.ts'
import type { RetrieverOptions } from '../querying/retriever.ts'
import type { RemoteIndex } from './catalog.ts'
import type { Session } from './client.ts'
import { toCustomFilters } from './filters.ts'
import { cacheSourceFile, type SourceMetadata } from './source-files.ts'

const weights = {
  hybrid: {},
  dense: { vector_pipeline_weight: 1, full_text_pipeline_weight: 0 },
  keyword: { vector_pipeline_weight: 0, full_text_pipeline_weight: 1 },
}

const linkKeys = ['url', 'file_path']

export async function search(
  session: Session,
  index: RemoteIndex,
  query: string,
  { similarityTopK = 5, mode = 'hybrid', filters }: RetrieverOptions,
): Promise<NodeWithScore[]> {
  const { results } = await session.client.beta.retrieval.retrieve(
    {
      project_id: index.project_id,
      index_id: index.id,
      query,
      top_k: similarityTopK,
      rerank: { top_n: similarityTopK },
      custom_filters: filters && toCustomFilters(filters),
      ...weights[mode],
    },
    session.request,
  )

  const files = new Map<string, Promise<SourceMetadata>>()
  const sourceOf = (fileId: string): Promise<SourceMetadata> => {
    const source = files.get(fileId) ?? cacheSourceFile(session, index, fileId)
    files.set(fileId, source)
    return source
  }

  return Promise.all(
    results.map(async ({ content, metadata, score, rerank_score, static_fields: place = {} }) => {
      const { parsed_directory_file_id: fileId, page_range_start: page } = place
      // LlamaCloud gives a passage no id, and a citation needs one that is the same each time.
      const identity = JSON.stringify([index.id, fileId, place.chunk_index, content])
      const node = new TextNode({
        id_: createHash('sha256').update(identity).digest('hex').slice(0, 16),
        text: content,
        metadata: {
          ...metadata,
          ...(page ? { page_number: page } : {}),
          ...(fileId ? await sourceOf(fileId) : {}),
        },
        excludedLlmMetadataKeys: linkKeys,
        excludedEmbedMetadataKeys: linkKeys,
      })
      return { node, score: rerank_score ?? score ?? 0 }
    }),
  )
}
