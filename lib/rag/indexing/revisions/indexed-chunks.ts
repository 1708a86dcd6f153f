import { parse } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { MetadataMode, TextNode } from '../../../documents/index.ts'
import { loadAnalysis } from '../../analysis/load.ts'
import type { Chunk, IndexedChunk, StoredChunk } from '../../stores/vector-store.ts'

const sliceMs = 5

/** What the embedding model is given. Two chunks that agree in it have the same vector. */
export function embeddedText(node: Chunk['node']): string {
  return new TextNode(node).getContent(MetadataMode.EMBED)
}

/** Makes chunks ready for a store, in slices that let other work through. */
export async function withKeywords(chunks: readonly StoredChunk[]): Promise<IndexedChunk[]> {
  const { passageVector } = await loadAnalysis()
  const indexed: IndexedChunk[] = []
  let pauseAt = 0
  for (const chunk of chunks) {
    if (performance.now() >= pauseAt) {
      await setImmediate()
      pauseAt = performance.now() + sliceMs
    }
    const keywords = passageVector(`${titleOf(chunk)}\n${embeddedText(chunk.node)}`)
    indexed.push({ ...chunk, keywords })
  }
  return indexed
}

/** People ask for files by name, so keywords find it even though it is not embedded. */
function titleOf({ node }: Chunk): string {
  const name = node.metadata?.file_name
  return typeof name === 'string' ? parse(name).name : ''
}
