import type { ReadChunksOptions, StoredChunk, VectorStore } from '../../stores/vector-store.ts'
import { shortId } from '../short-id.ts'

/** The partition of everything that every search may see. */
export const sharedPartition = 'shared'

/** A version of a source that a store holds, whole or in part. */
export interface StoredRevision {
  id: string
  isComplete: boolean
  /** In chunks. It is 0 until the last is written. */
  length: number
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
  const lengths = new Map(
    ends.filter((end) => end.isLast).map((end) => [end.revision, end.position + 1]),
  )
  for (const [id, source] of new Map(ends.map((end) => [end.revision, end.source]))) {
    const length = lengths.get(id) ?? 0
    const revision = { id, isComplete: started.has(id) && length > 0, length }
    if (!bySource.get(source)?.push(revision)) bySource.set(source, [revision])
  }
  return bySource
}

export function chunkId(revision: string, position: number): string {
  return shortId(revision, position)
}

export interface ChunkPlace {
  source: string
  revision: StoredRevision
  position: number
}

/** Where each chunk of these sources stands, by the id that `chunkId` gave it. */
export function placesIn(stored: Map<string, StoredRevision[]>): Map<string, ChunkPlace> {
  const places = new Map<string, ChunkPlace>()
  for (const [source, revisions] of stored) {
    for (const revision of revisions) {
      for (let position = 0; position < revision.length; position++) {
        places.set(chunkId(revision.id, position), { source, revision, position })
      }
    }
  }
  return places
}

export async function removeSources(store: VectorStore, sources: readonly string[]): Promise<void> {
  await removeRevisions(store, [...(await storedRevisions(store, sources)).values()].flat())
}

export async function removeRevisions(
  store: VectorStore,
  revisions: readonly StoredRevision[],
): Promise<void> {
  if (revisions.length > 0) await store.remove(revisions.map(({ id }) => id))
}

/** A revision's chunks in order, up to its end or its first gap. */
export async function* chunksOf(
  store: VectorStore,
  revision: string,
  options?: ReadChunksOptions,
): AsyncGenerator<StoredChunk> {
  const pageSize = 256
  for (let next = 0; ;) {
    const page = await store.read(revision, next, next + pageSize, options)
    for (const chunk of page) {
      if (chunk.position !== next++) return
      yield chunk
    }
    if (page.length < pageSize) return
  }
}
