import type { EmbeddingModel } from '../../llm/types.ts'
import type { Chunk, Manifest, StoredChunk, VectorStore } from '../stores/vector-store.ts'
import { embedTexts } from './embed.ts'
import { embeddedText, withKeywords } from './indexed-chunks.ts'
import { analysisVersion, checkModel } from './manifest.ts'
import { chunksOf, storedRevisions } from './revisions.ts'

const batchSize = 64

/** All that an index holds, as lines of JSON that any store can take back: its manifest, then its chunks. */
export async function* indexLines(store: VectorStore): AsyncGenerator<string> {
  const manifest = await store.manifest()
  if (!manifest) return
  yield JSON.stringify(manifest)
  for (const source of (await storedRevisions(store)).keys()) {
    for (const { embedding, ...chunk } of await wholeSource(store, source)) {
      const bytes =
        embedding && Buffer.from(embedding.buffer, embedding.byteOffset, embedding.byteLength)
      yield JSON.stringify({ ...chunk, embedding: bytes?.toString('base64') })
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

/** Replaces what `store` holds by `lines`. Only what its first store could not give back is embedded. */
export async function restoreIndex(
  store: VectorStore,
  model: EmbeddingModel | undefined,
  lines: AsyncIterable<string>,
): Promise<void> {
  let manifest: Manifest | undefined
  const batch: StoredChunk[] = []

  async function flush(): Promise<void> {
    const chunks = batch.splice(0)
    const bare = manifest?.embedding ? chunks.filter(({ embedding }) => !embedding) : []
    if (bare.length > 0) {
      checkModel(manifest!, model)
      const vectors = await embedTexts(
        model!,
        bare.map(({ node }) => embeddedText(node)),
      )
      for (const [index, chunk] of bare.entries()) chunk.embedding = vectors[index]
    }
    if (chunks.length > 0) await store.add(await withKeywords(chunks))
  }

  await store.drop()
  for await (const line of lines) {
    if (!manifest) {
      manifest = { ...(JSON.parse(line) as Manifest), analysis: analysisVersion }
      await store.create(manifest)
      continue
    }
    const { embedding, ...chunk }: Chunk & { embedding?: string } = JSON.parse(line)
    const vector = embedding
      ? new Float32Array(new Uint8Array(Buffer.from(embedding, 'base64')).buffer)
      : undefined
    if (batch.push({ ...chunk, embedding: vector }) === batchSize) await flush()
  }
  await flush()
}
