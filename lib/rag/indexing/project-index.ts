import { join } from 'node:path'
import { globalSlot } from '../../core/global-slot.ts'
import { currentScope } from '../../core/scope.ts'
import { EmbeddedVectorStore } from '../stores/embedded/embedded-store.ts'
import { QdrantVectorStore } from '../stores/qdrant/qdrant-store.ts'
import { FileCache } from './file-cache.ts'
import { SourceFolder } from './source-folder.ts'
import { syncFolder, type SyncOptions, type SyncReport } from './sync.ts'
import { VectorStoreIndex } from './vector-store-index.ts'

const longestWaitMs = 5000

/** The index of the project in one folder: its `data/`, and the uploads of its chats. */
export class ProjectIndex extends VectorStoreIndex {
  readonly data: SourceFolder
  /** Set while a server keeps the index in sync. It never rejects. */
  firstSync: Promise<unknown> | undefined
  /** Set once a script has opened the index. */
  opened: Promise<void> | undefined
  readonly #root: string
  readonly #stateFolder: string

  constructor(root: string) {
    const persistDir = join(/* turbopackIgnore: true */ root, 'storage', 'data-index')
    super({
      vectorStore: process.env.QDRANT_URL
        ? new QdrantVectorStore()
        : new EmbeddedVectorStore({ persistDir }),
    })
    this.data = new SourceFolder(root, 'data')
    this.#root = root
    this.#stateFolder = persistDir
  }

  sync(folder: string, options?: SyncOptions): Promise<SyncReport> {
    const { vectorStore: store, embedModel } = this
    const index = { store, embedModel, stateFolder: this.#stateFolder }
    return syncFolder(index, new SourceFolder(this.#root, folder), options)
  }

  /**
   * Syncs `data/`, unless it has never had files here. An instance that was deployed without them
   * must not empty the index that it shares with others.
   */
  async syncData(options?: SyncOptions): Promise<SyncReport> {
    const { names } = await FileCache.load(this.#stateFolder)
    if (!names.some((name) => this.data.holds(name))) {
      const { files, unreadable } = await this.data.list()
      const isEmpty = files.size + unreadable.length === 0
      if (isEmpty) return { indexed: 0, unchanged: 0, removed: 0, skipped: [] }
    }
    return this.sync(this.data.path, options)
  }

  /** A short first sync is worth waiting for. During a long one, what is there has to do. */
  protected override async beforeSearch(): Promise<void> {
    if (!this.firstSync) return
    let timer: NodeJS.Timeout | undefined
    const patience = new Promise((resolve) => (timer = setTimeout(resolve, longestWaitMs)))
    await Promise.race([this.firstSync, patience])
    clearTimeout(timer)
    currentScope().signal?.throwIfAborted()
  }
}

const indexes = globalSlot('project-indexes', () => new Map<string, ProjectIndex>())

/** The index for the working directory and the environment as they are now. It opens nothing. */
export function projectIndex(): ProjectIndex {
  const { QDRANT_URL, QDRANT_API_KEY, QDRANT_COLLECTION } = process.env
  const root = process.cwd()
  const key = [root, QDRANT_URL, QDRANT_API_KEY, QDRANT_COLLECTION].join('\n')
  const index = indexes.get(key) ?? new ProjectIndex(root)
  indexes.set(key, index)
  return index
}
