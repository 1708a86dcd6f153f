import { codeOf } from '../../../core/error.ts'
import { currentScope, inScope } from '../../../core/scope.ts'
import type { EmbeddingModel } from '../../../llm/types.ts'
import type { TextNodeInit } from '../../../documents/index.ts'
import type { Chunk, Manifest, StoredChunk, VectorStore } from '../../stores/vector-store.ts'
import { embedTexts, probeModel } from './embed.ts'
import { embeddedText, withKeywords } from './indexed-chunks.ts'
import { checkModel, prepareStore } from './manifest.ts'
import {
  chunkId,
  type ChunkPlace,
  chunksOf,
  sharedPartition,
  type StoredRevision,
} from './revisions.ts'

/** One version of a source, cut into nodes. */
export interface Revision {
  source: string
  /** Must change whenever the nodes do. */
  id: string
  /**
   * Plain JSON values: a `NodeSpool`, or an array of what `asStored` gives. Once `write` has
   * resolved, no more is read from it.
   */
  nodes: { readonly length: number; at(position: number): TextNodeInit | undefined }
  /** Default: the shared one. */
  partition?: string
  /** Otherwise each node gets an id made from the revision's and its position. */
  keepsNodeIds?: boolean
  /** What the store holds of this source now. Other versions go once this one is in. */
  stored?: readonly StoredRevision[]
  /** Revisions of other sources that may have the same text, as a moved file's do. */
  relatives?: readonly StoredRevision[]
  onWritten?: () => void
  /** With this, a failure that is this revision's alone is reported here, and others go on. */
  onFailed?: (error: unknown) => void
}

/** Where revisions go, and what embeds them. */
export interface WrittenIndex {
  store: VectorStore
  embedModel: EmbeddingModel | undefined
}

/** The chunks that one revision has in a batch. */
interface Part {
  revision: Revision
  chunks: StoredChunk[]
}

const batchSize = 64

/** Codes that say something about the model, the store or the disk, and nothing about a text. */
const generalFailure =
  /rate_limited|quota|unreachable|unauthorized|not_found|^(qdrant|milvus)_(unavailable|foreign)|^index_|^embedding_model_changed|^invalid_option|^SQLITE_|^E[A-Z]+$/

/** Embeds and stores revisions in batches that span sources. Call `flush` at the end. */
export class RevisionWriter {
  readonly #store: VectorStore
  readonly #model: EmbeddingModel | undefined
  readonly #failed = new WeakSet<Revision>()
  #manifest: Manifest | undefined
  #batch: Part[] = []

  constructor(store: VectorStore, model: EmbeddingModel | undefined) {
    this.#store = store
    this.#model = model
  }

  async write(revision: Revision): Promise<void> {
    const start = await this.#alreadyWritten(revision)
    if (start === revision.nodes.length) return this.#finish([revision])
    const known = await this.#knownEmbeddings(revision)
    for (let position = start; position < revision.nodes.length; position++) {
      const chunk: StoredChunk = chunkOf(revision, position)
      if (known.size > 0) chunk.embedding = known.get(embeddedText(chunk.node))
      await this.#queue(revision, chunk)
      if (this.#failed.has(revision)) return
    }
  }

  /** Puts `node` in the place of one chunk, and leaves the rest of its revision as it is. */
  replace({ source, revision, position }: ChunkPlace, node: TextNodeInit): Promise<void> {
    const whole = { source, id: revision.id, nodes: { length: revision.length, at: () => node } }
    return this.#queue(whole, chunkOf(whole, position))
  }

  async flush(): Promise<void> {
    const batch = this.#batch.splice(0)
    if (!batch[0]) return
    let written: Part[]
    try {
      currentScope().signal?.throwIfAborted()
      written = await this.#add(await this.#embed(batch))
    } catch (error) {
      await this.#withdraw(batch[0].revision)
      throw error
    }
    const ending = written.filter(({ chunks }) => chunks.at(-1)?.isLast)
    await this.#finish(ending.map(({ revision }) => revision))
  }

  async #queue(revision: Revision, chunk: StoredChunk): Promise<void> {
    if (this.#batch.at(-1)?.revision !== revision) this.#batch.push({ revision, chunks: [] })
    this.#batch.at(-1)?.chunks.push(chunk)
    if (chunksIn(this.#batch).length === batchSize) await this.flush()
  }

  /** How many of the nodes an earlier, interrupted write has stored. */
  async #alreadyWritten({ id, nodes, stored }: Revision): Promise<number> {
    const earlier = stored?.find((revision) => revision.id === id)
    if (!earlier) return 0
    if (earlier.isComplete) return nodes.length
    let count = 0
    for await (const { node } of chunksOf(this.#store, id)) {
      if (node.text === nodes.at(count++)?.text) continue
      await this.#store.remove([id])
      return 0
    }
    return Math.min(count, Math.max(nodes.length - 1, 0))
  }

  /** By the text that was embedded. */
  async #knownEmbeddings(revision: Revision): Promise<Map<string, Float32Array>> {
    const known = new Map<string, Float32Array>()
    if (!this.#model) return known
    for (const { id } of [...olderVersions(revision), ...(revision.relatives ?? [])]) {
      for await (const { node, embedding } of chunksOf(this.#store, id, { embeddings: true })) {
        if (embedding) known.set(embeddedText(node), embedding)
      }
    }
    return known
  }

  /** Gives the parts that now have their embeddings. */
  async #embed(batch: Part[]): Promise<Part[]> {
    const model = this.#model
    if (!model) return batch
    const embed = async (parts: Part[]): Promise<void> => {
      const lacking = chunksIn(parts).filter(({ embedding }) => !embedding)
      if (lacking.length === 0) return
      const embeddings = await embedTexts(
        model,
        lacking.map(({ node }) => embeddedText(node)),
      )
      for (const [index, chunk] of lacking.entries()) chunk.embedding = embeddings[index]
    }
    try {
      await embed(batch)
      return batch
    } catch (error) {
      if (!mayBeBlamed(batch, error) || !(await probeModel(model).catch(() => false))) throw error
      const embedded = await this.#oneByOne(batch, embed)
      // No text is at fault, so the model is unsteady. The next sync goes on from here.
      if (embedded.length === batch.length) throw error
      return embedded
    }
  }

  /** Gives the parts that are now stored. */
  async #add(batch: Part[]): Promise<Part[]> {
    if (batch.length === 0) return batch
    for (const dimensions of new Set(chunksIn(batch).map(({ embedding }) => embedding?.length))) {
      this.#manifest ??= await prepareStore(this.#store, this.#model, dimensions)
      checkModel(this.#manifest, this.#model, dimensions)
    }
    const add = async (parts: Part[]): Promise<void> =>
      this.#store.add(await withKeywords(chunksIn(parts)))
    try {
      await add(batch)
      return batch
    } catch (error) {
      if (!mayBeBlamed(batch, error)) throw error
      return this.#oneByOne(batch, add)
    }
  }

  /** Gives the parts for which `action` succeeds. The others' revisions are given up. */
  async #oneByOne(batch: Part[], action: (parts: Part[]) => Promise<void>): Promise<Part[]> {
    const succeeded: Part[] = []
    for (const part of batch) {
      try {
        await action([part])
        succeeded.push(part)
      } catch (error) {
        if (!mayBeBlamed([part], error)) throw error
        this.#failed.add(part.revision)
        if (await this.#store.manifest()) await this.#store.remove([part.revision.id])
        part.revision.onFailed?.(error)
      }
    }
    return succeeded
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

/** Every store then sees the same values: a date in the metadata as its ISO text, for one. */
export function asStored(node: TextNodeInit): TextNodeInit {
  return JSON.parse(JSON.stringify(node))
}

function mayBeBlamed(parts: Part[], error: unknown): boolean {
  if (currentScope().signal?.aborted || generalFailure.test(codeOf(error) ?? '')) return false
  return parts.every(({ revision }) => revision.onFailed)
}

function chunksIn(parts: Part[]): StoredChunk[] {
  return parts.flatMap(({ chunks }) => chunks)
}

function olderVersions({ id, stored = [] }: Revision): StoredRevision[] {
  return stored.filter((revision) => revision.id !== id)
}

function chunkOf(revision: Revision, position: number): Chunk {
  const node = revision.nodes.at(position)!
  const keptId = revision.keepsNodeIds ? node.id_ : undefined
  return {
    source: revision.source,
    revision: revision.id,
    position,
    isLast: position === revision.nodes.length - 1,
    partition: revision.partition ?? sharedPartition,
    node: { ...node, id_: keptId ?? chunkId(revision.id, position) },
  }
}
