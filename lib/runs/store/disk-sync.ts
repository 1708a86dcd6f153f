import { type BackgroundSqlite, openInBackground } from '../../core/sqlite.ts'

const delayMs = 500

/**
 * Moves commits from SQLite's write-ahead log to the disk, on another thread. Left to itself,
 * SQLite does that inside a commit, and every stream would stand still until the disk is done.
 */
export class DiskSync {
  readonly #file: string
  #connection: BackgroundSqlite | undefined
  #timer: NodeJS.Timeout | undefined
  #work: Promise<void> = Promise.resolve()

  constructor(file: string) {
    this.#file = file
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
    this.#connection ??= openInBackground(this.#file)
    await this.#connection.exec('PRAGMA wal_checkpoint(PASSIVE)')
  }
}
