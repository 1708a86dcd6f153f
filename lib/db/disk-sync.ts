import { type BackgroundSqlite, openInBackground } from '../core/sqlite.ts'

const delayMs = 500

/**
 * Moves commits from SQLite's write-ahead log to the disk, on another thread. Left to itself,
 * SQLite does that inside a commit, and every stream would stand still until the disk is done.
 */
export class DiskSync {
  readonly #file: string
  readonly #betweenCommits: (action: () => Promise<void>) => Promise<void>
  #connection: BackgroundSqlite | undefined
  #timer: NodeJS.Timeout | undefined
  #work: Promise<void> = Promise.resolve()

  constructor(file: string, betweenCommits: (action: () => Promise<void>) => Promise<void>) {
    this.#file = file
    this.#betweenCommits = betweenCommits
  }

  soon(): void {
    this.#timer ??= setTimeout(() => {
      // A failure here loses nothing, and the next commit reports a disk that stays broken.
      this.#work = this.#work.then(() => this.#sync()).catch(() => {})
    }, delayMs).unref()
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer)
    await this.#work
    this.#connection?.close()
  }

  async #sync(): Promise<void> {
    this.#timer = undefined
    const connection = (this.#connection ??= openInBackground(this.#file))
    const checkpoint = (): Promise<void> => connection.exec('PRAGMA wal_checkpoint(PASSIVE)')
    await checkpoint()
    // The log starts over only once all of it is moved, so commits wait for the little that is left.
    if (this.#timer) await this.#betweenCommits(checkpoint)
  }
}
