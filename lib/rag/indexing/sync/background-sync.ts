import { messageOf } from '../../../core/error.ts'
import { inScope } from '../../../core/scope.ts'
import type { Skipped } from '../../../documents/index.ts'
import { FolderWatch } from './folder-watch.ts'
import type { Keeper, ProjectIndex } from '../project-index.ts'
import {
  notIndexed,
  type SyncListeners,
  type SyncProgress,
  type SyncReport,
} from './sync-report.ts'

/** A skip or a warning is reported once, however many syncs meet it. */
export interface IndexingOptions extends SyncListeners {
  /** A failed sync is retried. While it fails in the same way, it is reported once. */
  onError?: (error: unknown) => void
}

/** The model or the store may take a file later that it has refused. */
const retryRefusedMs = 600_000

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
  #fileInProgress: string | undefined
  #reported = new Set<string>()
  #hasRefused = false
  #latest: Promise<unknown>
  #queued: Promise<SyncReport | undefined> | undefined

  constructor(index: ProjectIndex, options: IndexingOptions) {
    this.#index = index
    this.#options = options
    this.#watch = new FolderWatch(index.data, this.#stop.signal)
    this.#latest = this.firstSync = this.#sync()
    index.keeper = this
    this.#stopped = this.firstSync.then(() => this.#follow())
  }

  /** Null while there is nothing to index. */
  progress(): SyncProgress | null {
    return this.#progress
  }

  pagesOf(name: string): SyncProgress['pages'] {
    return name === this.#fileInProgress ? this.#progress?.pages : undefined
  }

  /** Callers that ask while a sync runs share the one after it. It never rejects. */
  syncNow(): Promise<SyncReport | undefined> {
    this.#queued ??= this.#latest.then(() => {
      this.#queued = undefined
      return this.#stop.signal.aborted ? undefined : this.#sync()
    })
    return (this.#latest = this.#queued)
  }

  async close(): Promise<void> {
    this.#stop.abort()
    await Promise.all([this.#stopped, this.#latest])
    if (this.#index.keeper === this) this.#index.keeper = undefined
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stop
    while (!signal.aborted) {
      // It rejects only when the signal aborts.
      await this.#watch
        .changed(() => this.#retryMs())
        .then(
          () => this.syncNow(),
          () => {},
        )
    }
  }

  #retryMs(): number {
    if (this.failure) return Math.min(500 * 2 ** this.failure.count, 30_000)
    return this.#hasRefused ? retryRefusedMs : Infinity
  }

  async #sync(): Promise<SyncReport | undefined> {
    const { signal } = this.#stop
    const met = new Set<string>()
    const once = (listener: 'onSkip' | 'onWarning') => (news: Skipped) => {
      const key = [listener, news.code, news.file, listener === 'onWarning' && news.message].join(
        ' ',
      )
      met.add(key)
      if (!this.#reported.has(key)) this.#options[listener]?.(news)
      this.#reported.add(key)
    }
    const onProgress = (progress: SyncProgress, file?: string): void => {
      this.#progress = progress
      this.#fileInProgress = file
      this.#options.onProgress?.(progress, file)
    }
    const listeners = { onSkip: once('onSkip'), onWarning: once('onWarning'), onProgress }
    try {
      await this.#watch.mark()
      const report = await inScope({ signal }, () => this.#index.syncData(listeners))
      this.#reported = met
      this.#hasRefused = report.skipped.some(({ code }) => code === notIndexed)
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
