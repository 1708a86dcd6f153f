import { parse } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { currentScope, inScope } from '../../core/scope.ts'
import type { EmbeddingModel } from '../../llm/types.ts'
import { MetadataMode, TextNode } from '../../documents/index.ts'
import type { Chunk, IndexedChunk, Manifest, VectorStore } from '../stores/vector-store.ts'
import { embedTexts } from './embed.ts'
import { checkModel, prepareStore } from './manifest.ts'
import { chunksOf, sharedPartition, type StoredRevision } from './revisions.ts'
import { shortId } from './short-id.ts'

/** One version of a source, cut into nodes. */
export interface Revision {
  source: string
  /** Must change whenever the nodes do. */
  id: string
  nodes: readonly TextNode[]
  /** Default: the shared one. */
  partition?: string
  /** Otherwise each node gets an id made from the revision's and its position. */
  keepsNodeIds?: boolean
  /** What the store holds of this source now. Other versions go once this one is in. */
  stored?: readonly StoredRevision[]
  onWritten?: () => void
}

const batchSize = 64

/** Embeds and stores revisions in batches that span sources. Call `flush` at the end. */
export class RevisionWriter {
  readonly #store: VectorStore
  readonly #model: EmbeddingModel | undefined
  #manifest: Manifest | undefined
  #batch: { revision: Revision; position: number }[] = []

  constructor(store: VectorStore, model: EmbeddingModel | undefined) {
    this.#store = store
    this.#model = model
  }

  async write(revision: Revision): Promise<void> {
    const start = await this.#alreadyWritten(revision)
    if (start === revision.nodes.length) return this.#finish([revision])
    for (let position = start; position < revision.nodes.length; position++) {
      if (this.#batch.push({ revision, position }) === batchSize) await this.flush()
    }
  }

  async flush(): Promise<void> {
    const batch = this.#batch.splice(0)
    if (!batch[0]) return
    try {
      await this.#add(batch.map(({ revision, position }) => chunkOf(revision, position)))
    } catch (error) {
      await this.#withdraw(batch[0].revision)
      throw error
    }
    const ending = batch.filter(({ revision, position }) => position === revision.nodes.length - 1)
    await this.#finish(ending.map(({ revision }) => revision))
  }

  /** How many of the nodes an earlier, interrupted write has stored. */
  async #alreadyWritten({ id, nodes, stored }: Revision): Promise<number> {
    const earlier = stored?.find((revision) => revision.id === id)
    if (!earlier) return 0
    if (earlier.isComplete) return nodes.length
    let count = 0
    for await (const { node } of chunksOf(this.#store, id)) {
      if (node.text === nodes[count++]?.text) continue
      await this.#store.remove([id])
      return 0
    }
    return Math.min(count, Math.max(nodes.length - 1, 0))
  }

  async #add(chunks: Chunk[]): Promise<void> {
    currentScope().signal?.throwIfAborted()
    const texts = chunks.map(({ node }) => new TextNode(node).getContent(MetadataMode.EMBED))
    const embeddings = this.#model && (await embedTexts(this.#model, texts))
    const dimensions = embeddings?.[0]?.length
    this.#manifest ??= await prepareStore(this.#store, this.#model, dimensions)
    checkModel(this.#manifest, this.#model, dimensions)

    const { passageVector } = await import('../analysis/bm25.ts')
    const indexed: IndexedChunk[] = []
    for (const [index, chunk] of chunks.entries()) {
      const keywords = passageVector(`${titleOf(chunk)}\n${texts[index]}`)
      indexed.push({ ...chunk, keywords, embedding: embeddings?.[index] })
      if (index % 4 === 3) await setImmediate()
    }
    await this.#store.add(indexed)
  }

  async #finish(revisions: Revision[]): Promise<void> {
    const replaced = revisions.flatMap(olderVersions)
    if (replaced.length > 0) await this.#store.remove(replaced.map(({ id }) => id))
    for (const revision of revisions) revision.onWritten?.()
  }

  /** Half of a new version would contradict the old one. With no old one, it stays to be resumed. */
  async #withdraw(revision: Revision): Promise<void> {
    if (!olderVersions(revision).some(({ isComplete }) => isComplete)) return
    // The store may be what failed. The next sync then finds the revision incomplete.
    await inScope({ signal: AbortSignal.timeout(2000) }, () =>
      this.#store.remove([revision.id]).catch(() => {}),
    )
  }
}

function olderVersions({ id, stored = [] }: Revision): StoredRevision[] {
  return stored.filter((revision) => revision.id !== id)
}

function chunkOf(revision: Revision, position: number): Chunk {
  // Every store then sees the same values: a date in the metadata as its ISO text, for one.
  const node: Chunk['node'] = JSON.parse(JSON.stringify(revision.nodes[position]))
  return {
    source: revision.source,
    revision: revision.id,
    position,
    isLast: position === revision.nodes.length - 1,
    partition: revision.partition ?? sharedPartition,
    node: { ...node, id_: revision.keepsNodeIds ? node.id_ : shortId(revision.id, position) },
  }
}

/** People ask for files by name, so keywords find it even though it is not embedded. */
function titleOf({ node }: Chunk): string {
  const name = node.metadata?.file_name
  return typeof name === 'string' ? parse(name).name : ''
}
