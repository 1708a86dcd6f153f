import { FlowhostError, messageOf } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { inScope } from '../../core/scope.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import { Settings } from '../../llm/settings.ts'
import { toEmbeddingModel } from '../../llm/to-model.ts'
import type { EmbeddingModel, EmbeddingSource } from '../../llm/types.ts'
import { SentenceSplitter, TextNode, type TextNodeInit } from '../../documents/index.ts'
import { BaseIndex, type IndexRetrieverOptions } from '../querying/base-index.ts'
import type { Retriever } from '../querying/retriever.ts'
import type { Manifest, VectorStore } from '../stores/vector-store.ts'
import { readTool, type ReadTool, type ReadToolOptions } from './read-tool/read-tool.ts'
import { asStored, RevisionWriter } from './revisions/revision-writer.ts'
import { placesIn, removeSources, storedRevisions } from './revisions/revisions.ts'
import { shortId } from './short-id.ts'
import { StorageContext, type StorageContextOptions } from './storage-context.ts'
import { type SearchedIndex, StoreRetriever } from './store-retriever.ts'
import { transform, type Transformation } from './transformations.ts'
import { needsUpgrade, upgradeStore } from './revisions/upgrade.ts'

export interface VectorStoreIndexOptions extends StorageContextOptions {
  /** Default: one made from `persistDir` and `vectorStore`; with neither, in memory. */
  storageContext?: StorageContext
  /** Default: `Settings.embedModel`. With none, or `null`, search is by keyword only. */
  embedModel?: EmbeddingSource | null
  /** Applied to each document in order. Default: a `SentenceSplitter`. */
  transformations?: readonly Transformation[]
}

/** The source of a document's chunks is this, and then its id. */
export const documentPrefix = 'document:'

/** A search waits this long for an upgrade, and then uses the index as it is. */
const upgradeWaitMs = 5000

/** Upgrades take turns, or a factory that opens its index for each request would start many. */
let latestUpgrade = Promise.resolve()

/** Finds passages of documents by keyword, by meaning, or both. */
export class VectorStoreIndex extends BaseIndex {
  readonly storageContext: StorageContext
  readonly #options: {
    embedModel?: EmbeddingModel | null
    transformations?: readonly Transformation[]
  }
  #upgradeWait: Promise<unknown> | undefined
  #writes: Promise<unknown> = Promise.resolve()

  /** An index over whatever its store already holds. */
  constructor(options: VectorStoreIndexOptions = {}) {
    super()
    if (Array.isArray(options)) {
      const message = 'To index nodes, use await VectorStoreIndex.init({ nodes }).'
      throw new FlowhostError('invalid_option', message)
    }
    this.storageContext = options.storageContext ?? new StorageContext(options)
    const { embedModel, transformations } = options
    this.#options = { embedModel: embedModel && toEmbeddingModel(embedModel), transformations }
  }

  /** Splits, embeds and stores documents. Those that the store holds unchanged cost nothing. */
  static async fromDocuments(
    documents: readonly TextNodeInit[],
    options?: VectorStoreIndexOptions,
  ): Promise<VectorStoreIndex> {
    const index = new VectorStoreIndex(options)
    await index.insert(documents)
    return index
  }

  static async fromVectorStore(
    vectorStore: VectorStore,
    options?: Pick<VectorStoreIndexOptions, 'embedModel' | 'transformations'>,
  ): Promise<VectorStoreIndex> {
    return new VectorStoreIndex({ ...options, vectorStore })
  }

  /** Opens an index, and adds any `nodes` to it as they are. */
  static async init(
    options: VectorStoreIndexOptions & { nodes?: readonly TextNodeInit[] } = {},
  ): Promise<VectorStoreIndex> {
    const index = new VectorStoreIndex(options)
    if (options.nodes) await index.insertNodes(options.nodes)
    return index
  }

  get vectorStore(): VectorStore {
    return this.storageContext.vectorStore
  }

  get embedModel(): EmbeddingModel | undefined {
    const { embedModel = Settings.embedModel } = this.#options
    return embedModel ?? undefined
  }

  /** Adds documents. One whose `id_` is already in the index replaces its earlier version. */
  insert(documents: TextNodeInit | readonly TextNodeInit[]): Promise<void> {
    return this.#inTurn(async () => {
      const { transformations = [new SentenceSplitter()] } = this.#options
      const groups = bySource(documents)
      const stored = await storedRevisions(this.vectorStore, [...groups.keys()])
      const writer = new RevisionWriter(this.vectorStore, this.embedModel)
      for (const [source, group] of groups) {
        const nodes = await transform(group, transformations)
        const id = shortId(source, nodes.map(contentOf))
        await writer.write({ source, id, nodes: nodes.map(asStored), stored: stored.get(source) })
      }
      await writer.flush()
    })
  }

  /** Adds nodes as they are, under their own ids. One whose id is in the index replaces that node. */
  insertNodes(nodes: readonly TextNodeInit[]): Promise<void> {
    return this.#inTurn(async () => {
      const writer = new RevisionWriter(this.vectorStore, this.embedModel)
      const groups = bySource(nodes)
      const places = placesIn(await storedRevisions(this.vectorStore, [...groups.keys()]))
      for (const [source, group] of groups) {
        for (const node of await transform(group, [])) {
          const id = shortId(node.id_, contentOf(node))
          // Stored on its own, an edited passage would leave a gap in its document.
          const place = places.get(node.id_)
          if (place) await writer.replace(place, asStored(node))
          else await writer.write({ source, id, nodes: [asStored(node)], keepsNodeIds: true })
        }
      }
      await writer.flush()
    })
  }

  /** Removes every node of the document with this `id_`. */
  deleteRefDoc(documentId: string): Promise<void> {
    return this.#inTurn(() => removeSources(this.vectorStore, [documentSource(documentId)]))
  }

  asRetriever(options: IndexRetrieverOptions = {}): Retriever & { similarityTopK: number } {
    return new StoreRetriever(this.#searched(), options)
  }

  /** Lets an agent list the files that the user may read, and read one in order. */
  readTool(options: ReadToolOptions = {}): ReadTool {
    return readTool(this.#searched(), options)
  }

  protected async beforeSearch(): Promise<void> {}

  /** Hears of nodes that are about to be handed out, and may add to them. */
  protected async afterSearch(_nodes: readonly TextNode[]): Promise<void> {}

  /** Brings a store that an earlier Flowhost wrote up to date. */
  protected upgrade(): Promise<void> {
    const upgrade = latestUpgrade.then(() => this.#inTurn(() => upgradeStore(this.vectorStore)))
    latestUpgrade = upgrade.catch(() => {})
    return upgrade
  }

  #searched(): SearchedIndex {
    return {
      store: this.vectorStore,
      embedModel: () => this.embedModel,
      ready: () => this.#ready(),
      toNodes: async (stored) => {
        const nodes = stored.map((node) => new TextNode(node))
        await this.afterSearch(nodes)
        return nodes
      },
    }
  }

  async #ready(): Promise<Manifest | undefined> {
    await this.beforeSearch()
    const manifest = await this.vectorStore.manifest()
    if (!needsUpgrade(this.vectorStore, manifest)) return manifest
    // It may fail, as with a key that can only read. The index is then searched as it is.
    const warn = (err: unknown): void => logger().warn({ err }, 'The index could not be upgraded')
    this.#upgradeWait ??= settlesWithin(
      upgradeWaitMs,
      inScope({}, () => this.upgrade()).catch(warn),
    )
    await this.#upgradeWait
    return manifest
  }

  /** Two writes of one document at once would each leave the other's version behind. */
  #inTurn(write: () => Promise<void>): Promise<void> {
    const result = this.#writes.then(write)
    this.#writes = result.catch(() => {})
    return result
  }
}

/** Opens an index that was saved earlier. Fails if there is none. */
export async function loadIndexFromStorage(
  from: StorageContext | VectorStoreIndexOptions,
  options: Pick<VectorStoreIndexOptions, 'embedModel' | 'transformations'> = {},
): Promise<VectorStoreIndex> {
  // A storage context is valid as options, since it has a `vectorStore`.
  const index = new VectorStoreIndex({ ...from, ...options })
  if (await index.vectorStore.manifest()) return index
  throw new FlowhostError(
    'index_not_found',
    'No index is stored there. Check persistDir or the collection, or make one with VectorStoreIndex.fromDocuments.',
  )
}

function documentSource(id: string): string {
  return documentPrefix + id
}

function bySource(given: TextNodeInit | readonly TextNodeInit[]): Map<string, TextNode[]> {
  const groups = new Map<string, TextNode[]>()
  for (const init of [given].flat()) {
    if (typeof init?.text !== 'string') {
      throw new FlowhostError('invalid_document', 'Give documents, each new Document({ text }).')
    }
    const node = new TextNode(init)
    node.sourceId ??= node.id_
    const source = documentSource(node.sourceId)
    if (!groups.get(source)?.push(node)) groups.set(source, [node])
  }
  return groups
}

/** Without its id, which a transformation may have made up at random. */
function contentOf(node: TextNode): string {
  try {
    return JSON.stringify({ ...node, id_: undefined })
  } catch (cause) {
    const message = `The metadata of "${node.sourceId}" cannot be stored as JSON: ${messageOf(cause)}`
    throw new FlowhostError('invalid_document', message, { cause })
  }
}
