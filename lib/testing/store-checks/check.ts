import type { EmbeddingModel } from '../../llm/types.ts'
import type { VectorStoreIndex } from '../../rag/indexing/index.ts'
import type { RetrieverOptions } from '../../rag/querying/retriever.ts'
import type { VectorStore } from '../../rag/stores/vector-store.ts'

/** By title. Each is given a way to connect to one empty store. */
export type Checks = Record<string, (connect: () => VectorStore) => Promise<void>>

export const modes = ['keyword', 'dense', 'hybrid'] as const

async function embed(text: string): Promise<number[]> {
  const vector = new Array<number>(64).fill(0.001)
  const plain = text.toLowerCase().replace('automobile', 'car').replace('physician', 'doctor')
  for (const word of plain.match(/[\p{L}\p{N}]+/gu) ?? []) {
    const hash = [...word].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 65_521, 0)
    vector[hash % vector.length]! += 1
  }
  return vector
}

/** Its vectors count words, and it knows two synonyms. */
export const embedModel: EmbeddingModel = {
  model: 'words',
  getTextEmbedding: embed,
  getQueryEmbedding: embed,
  getTextEmbeddingsBatch: (texts) => Promise.all(texts.map(embed)),
}

/** The ids of the documents that a search finds, best first. */
export async function find(
  index: VectorStoreIndex,
  query: string,
  options?: RetrieverOptions,
): Promise<unknown[]> {
  const hits = await index.asRetriever(options).retrieve(query)
  return hits.map(({ node }) => node.sourceId)
}
