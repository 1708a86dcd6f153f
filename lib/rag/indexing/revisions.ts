import type { Chunk, VectorStore } from '../stores/vector-store.ts'

/** The partition of everything that every search may see. */
export const sharedPartition = 'shared'

/** A version of a source that a store holds, whole or in part. */
export interface StoredRevision {
  id: string
  isComplete: boolean
}

/** What a store holds, by source. Chunks are written in order, so both ends mean all of them. */
export async function storedRevisions(
  store: VectorStore,
  sources?: readonly string[],
): Promise<Map<string, StoredRevision[]>> {
  const bySource = new Map<string, StoredRevision[]>()
  if (!(await store.manifest())) return bySource
  const ends = await store.ends(sources)
  const started = new Set(ends.filter((end) => end.position === 0).map((end) => end.revision))
  const finished = new Set(ends.filter((end) => end.isLast).map((end) => end.revision))
  for (const [id, source] of new Map(ends.map((end) => [end.revision, end.source]))) {
    const revision = { id, isComplete: started.has(id) && finished.has(id) }
    if (!bySource.get(source)?.push(revision)) bySource.set(source, [revision])
  }
  return bySource
}

export async function removeSources(store: VectorStore, sources: readonly string[]): Promise<void> {
  const revisions = [...(await storedRevisions(store, sources)).values()].flat()
  if (revisions.length > 0) await store.remove(revisions.map(({ id }) => id))
}

/** A revision's chunks in order, up to its end or its first gap. */
export async function* chunksOf(store: VectorStore, revision: string): AsyncGenerator<Chunk> {
  const pageSize = 256
  for (let next = 0; ;) {
    const page = await store.read(revision, next, next + pageSize)
    for (const chunk of page) {
      if (chunk.position !== next++) return
      yield chunk
    }
    if (page.length < pageSize) return
  }
}
