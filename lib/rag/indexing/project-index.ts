import { join } from 'node:path'
import { globalSlot } from '../../core/global-slot.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import { EmbeddedVectorStore } from '../stores/embedded/embedded-store.ts'
import { QdrantVectorStore } from '../stores/qdrant/qdrant-store.ts'
import { FileCache } from './file-cache.ts'
import { SourceFolder } from './source-folder.ts'
import { syncFolder, type SyncOptions, type SyncReport } from './sync.ts'
import { VectorStoreIndex } from './vector-store-index.ts'

const waitMs = { whenEmpty: 5000, otherwise: 2000 }

/** What keeps an index in sync while a server runs. */
export interface Keeper {
  /** It never rejects. */
  readonly firstSync: Promise<unknown>
  readonly isStarting: boolean
  /** Set while the latest sync is one that failed. */
  readonly failure: { error: unknown } | undefined
}

/** The index of the project in one folder: its `data/`, and the uploads of its chats. */
export class ProjectIndex extends VectorStoreIndex {
  readonly data: SourceFolder
  keeper: Keeper | undefined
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
    const { keeper } = this
    if (!keeper) return
    const isEmpty = async (): Promise<boolean> => !(await this.vectorStore.manifest())
    if (keeper.isStarting) {
      await settlesWithin((await isEmpty()) ? waitMs.whenEmpty : waitMs.otherwise, keeper.firstSync)
    }
    // Finding nothing would hide the cause, such as a refused key.
    const { failure } = keeper
    if (failure && (await isEmpty())) throw failure.error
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
