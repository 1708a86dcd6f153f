import { randomUUID } from 'node:crypto'
import { isFlowhostError } from '../../../core/error.ts'
import type { EmbeddingModel } from '../../../llm/types.ts'
import { linesOf } from '../../lines-of.ts'
import type { Chunk, Manifest, StoredChunk, VectorStore } from '../../stores/vector-store.ts'
import { embedTexts } from './embed.ts'
import { embeddedText, withKeywords } from './indexed-chunks.ts'
import { analysisVersion, checkModel } from './manifest.ts'
import { chunksOf, storedRevisions } from './revisions.ts'
import { fileName } from '../sync/source-folder.ts'

const batchSize = 64

/** All that an index holds, as lines of JSON that any store can take back: its manifest, then its chunks. */
export async function* indexLines(store: VectorStore): AsyncGenerator<string> {
  const manifest = await store.manifest()
  if (!manifest) return
  yield `${JSON.stringify(manifest)}\n`
  for (const source of (await storedRevisions(store)).keys()) {
    for (const { embedding, ...chunk } of await wholeSource(store, source)) {
      const bytes =
        embedding && Buffer.from(embedding.buffer, embedding.byteOffset, embedding.byteLength)
      yield `${JSON.stringify({ ...chunk, embedding: bytes?.toString('base64') })}\n`
    }
  }
}

/** A running server may replace a revision while it is read, so a cut-off read is made again. */
async function wholeSource(store: VectorStore, source: string): Promise<StoredChunk[]> {
  for (;;) {
    const revisions = (await storedRevisions(store, [source])).get(source) ?? []
    const complete = revisions.filter(({ isComplete }) => isComplete)
    const chunks: StoredChunk[] = []
    for (const { id } of complete) {
      for await (const chunk of chunksOf(store, id, { embeddings: true })) chunks.push(chunk)
    }
    const now = (await storedRevisions(store, [source])).get(source) ?? []
    if (complete.every(({ id }) => now.some((revision) => revision.id === id))) return chunks
  }
}

/** The sources in a file of `indexLines`. Throws if restoring it would take a model other than `model`. */
export async function surveyIndex(
  file: string,
  model: EmbeddingModel | undefined,
): Promise<Set<string>> {
  const sources = new Set<string>()
  for await (const { manifest, chunks } of batchesIn(file)) {
    if (unembedded(manifest, chunks).length > 0) checkModel(manifest, model)
    for (const { source } of chunks) sources.add(source)
  }
  return sources
}

/** What only `store` has. A file in `data/` does not count, since it is read again. */
export async function sourcesLostBy(store: VectorStore, kept: Set<string>): Promise<string[]> {
  const stored = await storedRevisions(store).catch((error: unknown) => {
    if (isFlowhostError(error, 'index_damaged')) return new Map<string, never>()
    throw error
  })
  return [...stored.keys()].filter(
    (source) => !kept.has(source) && !fileName(source)?.startsWith('data/'),
  )
}

/** Replaces what `store` holds by a file of `indexLines`. Only what its first store could not give back is embedded. */
export async function restoreIndex(
  store: VectorStore,
  model: EmbeddingModel | undefined,
  file: string,
): Promise<void> {
  await store.drop()
  let isCreated = false
  for await (const { manifest, chunks } of batchesIn(file)) {
    if (!isCreated) await store.create({ ...manifest, analysis: analysisVersion, id: randomUUID() })
    isCreated = true
    const bare = unembedded(manifest, chunks)
    if (model && bare.length > 0) {
      const vectors = await embedTexts(
        model,
        bare.map(({ node }) => embeddedText(node)),
      )
      for (const [index, chunk] of bare.entries()) chunk.embedding = vectors[index]
    }
    await store.add(await withKeywords(chunks))
  }
}

function unembedded(manifest: Manifest, chunks: StoredChunk[]): StoredChunk[] {
  return manifest.embedding ? chunks.filter(({ embedding }) => !embedding) : []
}

async function* batchesIn(
  path: string,
): AsyncGenerator<{ manifest: Manifest; chunks: StoredChunk[] }> {
  let manifest: Manifest | undefined
  const chunks: StoredChunk[] = []
  for await (const line of linesOf(path)) {
    if (!manifest) manifest = JSON.parse(line)
    else if (chunks.push(toChunk(line)) === batchSize) yield { manifest, chunks: chunks.splice(0) }
  }
  if (manifest && chunks.length > 0) yield { manifest, chunks }
}

function toChunk(line: string): StoredChunk {
  const { embedding, ...chunk }: Chunk & { embedding?: string } = JSON.parse(line)
  // A copy, since a Buffer may start at any byte of its pool.
  const bytes = embedding ? new Uint8Array(Buffer.from(embedding, 'base64')) : undefined
  return { ...chunk, embedding: bytes && new Float32Array(bytes.buffer) }
}
