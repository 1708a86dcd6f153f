import { messageOf } from '../../core/error.ts'
import { inScope } from '../../core/scope.ts'
import type { Skipped } from '../../documents/index.ts'
import { FolderWatch } from './folder-watch.ts'
import type { Keeper, ProjectIndex } from './project-index.ts'
import type { SyncProgress, SyncReport } from './sync.ts'

export interface IndexingOptions {
  onProgress?: (progress: SyncProgress) => void
  /** Once for each file and reason, however many syncs meet it. */
  onSkip?: (skipped: Skipped) => void
  /** A failed sync is retried. While it fails in the same way, it is reported once. */
  onError?: (error: unknown) => void
}

/** Syncs `data/` now, whenever it changes, and again after a failure. */
export class BackgroundSync implements Keeper {
  /** Undefined if it failed. It never rejects. */
  readonly firstSync: Promise<SyncReport | undefined>
  isStarting = true
  failure: { error: unknown; count: number } | undefined
  readonly #index: ProjectIndex
  readonly #options: IndexingOptions
  readonly #stop = new AbortController()
  readonly #watch: FolderWatch
  readonly #stopped: Promise<void>
  #progress: SyncProgress | null = null
  #reportedSkips = new Set<string>()

  constructor(index: ProjectIndex, options: IndexingOptions) {
    this.#index = index
    this.#options = options
    this.#watch = new FolderWatch(index.data, this.#stop.signal)
    this.firstSync = this.#sync()
    index.keeper = this
    this.#stopped = this.firstSync.then(() => this.#follow())
  }

  /** Null while there is nothing to index. */
  progress(): SyncProgress | null {
    return this.#progress
  }

  async close(): Promise<void> {
    this.#stop.abort()
    await this.#stopped
    if (this.#index.keeper === this) this.#index.keeper = undefined
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stop
    while (!signal.aborted) {
      const retryMs = this.failure && Math.min(500 * 2 ** this.failure.count, 30_000)
      // It rejects only when the signal aborts.
      await this.#watch.changed(retryMs).then(
        () => this.#sync(),
        () => {},
      )
    }
  }

  async #sync(): Promise<SyncReport | undefined> {
    const { signal } = this.#stop
    const skips = new Set<string>()
    const onSkip = (skipped: Skipped): void => {
      const key = `${skipped.code} ${skipped.file}`
      skips.add(key)
      if (!this.#reportedSkips.has(key)) this.#options.onSkip?.(skipped)
      this.#reportedSkips.add(key)
    }
    const onProgress = (progress: SyncProgress): void => {
      this.#progress = progress
      this.#options.onProgress?.(progress)
    }
    try {
      await this.#watch.mark()
      const report = await inScope({ signal }, () => this.#index.syncData({ onSkip, onProgress }))
      this.#reportedSkips = skips
      this.failure = undefined
      return report
    } catch (error) {
      const isRepeat = this.failure && messageOf(this.failure.error) === messageOf(error)
      if (!signal.aborted && !isRepeat) this.#options.onError?.(error)
      this.failure = { error, count: (this.failure?.count ?? 0) + 1 }
    } finally {
      this.#progress = null
      this.isStarting = false
    }
  }
}
