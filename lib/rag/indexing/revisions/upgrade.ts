import { randomUUID } from 'node:crypto'
import { currentScope } from '../../../core/scope.ts'
import type { Manifest, StoredChunk, VectorStore } from '../../stores/vector-store.ts'
import { withKeywords } from './indexed-chunks.ts'
import { analysisVersion } from './manifest.ts'
import { chunksOf, storedRevisions } from './revisions.ts'

const batchSize = 128

export function needsUpgrade(store: VectorStore, manifest: Manifest | undefined): boolean {
  return Boolean(store.setManifest && manifest && manifest.analysis < analysisVersion)
}

/**
 * Gives every chunk today's keywords, under the id and with the embedding that it has. Queries find
 * old and new chunks alike, and the manifest changes last, so it may be interrupted anywhere.
 * Revisions in `current` are known to need nothing.
 */
export async function upgradeStore(
  store: VectorStore,
  current: ReadonlySet<string> = new Set(),
): Promise<void> {
  const manifest = await store.manifest()
  if (!manifest || !needsUpgrade(store, manifest)) return
  const batch: StoredChunk[] = []
  for (const { id } of [...(await storedRevisions(store)).values()].flat()) {
    if (current.has(id)) continue
    for await (const chunk of chunksOf(store, id, { embeddings: true })) {
      // A store that does not give its vectors back would lose them.
      if (manifest.embedding && !chunk.embedding) return
      if (batch.push(chunk) === batchSize) await rewrite(store, batch.splice(0))
    }
  }
  await rewrite(store, batch)
  await store.setManifest?.({
    ...manifest,
    analysis: analysisVersion,
    id: manifest.id ?? randomUUID(),
  })
}

async function rewrite(store: VectorStore, chunks: StoredChunk[]): Promise<void> {
  currentScope().signal?.throwIfAborted()
  const indexed = await withKeywords(chunks)
  // What was removed since it was read must not come back.
  const ends = await store.ends([...new Set(chunks.map(({ source }) => source))])
  const present = new Set(ends.map(({ revision }) => revision))
  await store.add(indexed.filter(({ revision }) => present.has(revision)))
}
