import { join } from 'node:path'
import { projectRoot } from '../../core/project-folders.ts'
import { currentScope, withScope } from '../../core/scope.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import type { TextNode } from '../../documents/index.ts'
import { notify } from '../../llm/notify.ts'
import { EmbeddedVectorStore } from '../stores/embedded/embedded-store.ts'
import { QdrantVectorStore } from '../stores/qdrant/qdrant-store.ts'
import type { VectorStore } from '../stores/vector-store.ts'
import { FileCache } from './sync/file-cache.ts'
import { OutsideFiles } from './outside-files.ts'
import { SourceFolder } from './sync/source-folder.ts'
import type { SyncProgress, SyncReport } from './sync/sync-report.ts'
import { StateInMemory, StateOnDisk, type SyncState } from './sync/sync-state.ts'
import { syncFolder, type SyncOptions } from './sync/sync-folder.ts'
import { needsUpgrade, upgradeStore } from './revisions/upgrade.ts'
import { recoverUploads } from './uploads/uploads.ts'
import { VectorStoreIndex } from './vector-store-index.ts'

declare module '../../core/scope.ts' {
  interface AppScope {
    /** Default: the index that a script in `root` would open. */
    readonly index?: ProjectIndex
  }
}

export interface AppIndexOptions {
  /** The folder of `data/` and `storage/`. */
  root: string
  /** Default: Qdrant if `QDRANT_URL` is set, and otherwise a file in `storage/`. */
  vectorStore?: VectorStore
  /** Writes no file and ignores `QDRANT_URL`. It reads `data/` only once it is opened or synced. */
  inMemory?: boolean
}

const waitMs = { whenEmpty: 5000, otherwise: 2000 }

/** What keeps an index in sync while a server runs. */
export interface Keeper {
  /** It never rejects. */
  readonly firstSync: Promise<unknown>
  readonly isStarting: boolean
  /** Set while the latest sync is one that failed. */
  readonly failure: { error: unknown } | undefined
  syncNow(): Promise<SyncReport | undefined>
  /** How far the reading of a scanned file has got, while it is under way. */
  pagesOf(name: string): SyncProgress['pages']
  close(): Promise<void>
}

/** The index of the project in one folder: its `data/`, and the uploads of its chats. */
export class ProjectIndex extends VectorStoreIndex {
  readonly data: SourceFolder
  readonly outsideFiles: OutsideFiles
  readonly state: SyncState
  /** False if the application was given its store. */
  readonly ownsStore: boolean
  keeper: Keeper | undefined
  /** Set once a script has opened the index. */
  opened: Promise<void> | undefined
  readonly #root: string
  readonly #closing = new AbortController()
  #upgrading: Promise<void> | undefined

  constructor({ root, vectorStore, inMemory }: AppIndexOptions) {
    const folder = inMemory
      ? undefined
      : join(/* turbopackIgnore: true */ root, 'storage', 'data-index')
    super({ vectorStore: vectorStore ?? defaultStore(folder) })
    this.data = new SourceFolder(root, 'data')
    this.outsideFiles = new OutsideFiles(root, this.vectorStore)
    this.#root = root
    this.state = folder ? new StateOnDisk(folder) : new StateInMemory()
    this.ownsStore = !vectorStore
  }

  async sync(folder: string, options?: SyncOptions): Promise<SyncReport> {
    const { vectorStore: store, embedModel } = this
    const index = { store, embedModel, state: this.state }
    const report = await syncFolder(index, new SourceFolder(this.#root, folder), options)
    if (options?.rebuild)
      await recoverUploads(index, join(/* turbopackIgnore: true */ this.#root, 'output', 'uploads'))
    return report
  }

  /**
   * Syncs `data/`, unless it has never had files here. An instance that was deployed without them
   * must not empty the index that it shares with others.
   */
  async syncData(options?: SyncOptions): Promise<SyncReport> {
    const { names } = await FileCache.load(this.state)
    if (!names.some((name) => this.data.holds(name))) {
      const { files, unreadable } = await this.data.list()
      const isEmpty = files.size + unreadable.length === 0
      if (isEmpty) {
        await this.#upgradeInTurn()
        return { indexed: 0, unchanged: 0, removed: 0, skipped: [] }
      }
    }
    return this.sync(this.data.path, options)
  }

  /** Ends any sync. A store that was given stays open, since it is its giver's. */
  async close(): Promise<void> {
    this.#closing.abort()
    await this.keeper?.close()
    await Promise.allSettled([this.opened, this.#upgrading])
    if (this.ownsStore && this.vectorStore instanceof EmbeddedVectorStore) this.vectorStore.close()
  }

  /** A short first sync is worth waiting for. During a long one, the user is told. */
  protected override async beforeSearch(): Promise<void> {
    const { keeper } = this
    if (!keeper) return
    const isEmpty = async (): Promise<boolean> => !(await this.vectorStore.manifest())
    if (keeper.isStarting) {
      await settlesWithin((await isEmpty()) ? waitMs.whenEmpty : waitMs.otherwise, keeper.firstSync)
    }
    if (keeper.isStarting)
      notify('The documents are still being indexed, so the search may have missed some.')
    // Finding nothing would hide the cause, such as a refused key.
    const { failure } = keeper
    if (failure && (await isEmpty())) throw failure.error
  }

  protected override afterSearch(nodes: readonly TextNode[]): Promise<void> {
    return this.outsideFiles.link(nodes)
  }

  /** A server's sync does it. */
  protected override async upgrade(): Promise<void> {
    if (this.keeper) return
    const { signal } = this.#closing
    this.#upgrading = withScope({ signal }, () => this.#upgradeInTurn())
    await this.#upgrading.catch((error: unknown) => {
      if (!signal.aborted) throw error
    })
  }

  async #upgradeInTurn(): Promise<void> {
    if (!needsUpgrade(this.vectorStore, await this.vectorStore.manifest())) return
    await this.state.exclusively(() => upgradeStore(this.vectorStore))
  }
}

function defaultStore(persistDir: string | undefined): VectorStore {
  if (persistDir && process.env.QDRANT_URL) return new QdrantVectorStore()
  return new EmbeddedVectorStore({ persistDir })
}

const indexesOfScripts = new Map<string, ProjectIndex>()

/** The application's index, or else the one for the folder and environment of now. It opens nothing. */
export function projectIndex(): ProjectIndex {
  const own = currentScope().app?.index
  if (own) return own
  const { QDRANT_URL, QDRANT_API_KEY, QDRANT_COLLECTION } = process.env
  const root = projectRoot()
  const key = [root, QDRANT_URL, QDRANT_API_KEY, QDRANT_COLLECTION].join('\n')
  const index = indexesOfScripts.get(key) ?? new ProjectIndex({ root })
  indexesOfScripts.set(key, index)
  return index
}
