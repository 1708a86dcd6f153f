import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../../core/error.ts'
import { stampOf } from './file-cache.ts'
import type { SourceFolder } from './source-folder.ts'

/**
 * Notices changes by listing the folder. File system events would be quicker, but they do not
 * cross many container and network mounts, and they end when the folder is replaced.
 */
export class FolderWatch {
  readonly #folder: SourceFolder
  readonly #signal: AbortSignal
  #seen = ''
  #intervalMs = 500

  constructor(folder: SourceFolder, signal: AbortSignal) {
    this.#folder = folder
    this.#signal = signal
  }

  /** Changes count from now. */
  async mark(): Promise<void> {
    this.#seen = await this.#fingerprint()
  }

  /** Resolves once the folder has changed and then settled, or after `timeoutMs`, which may change. */
  async changed(timeoutMs: () => number): Promise<void> {
    const start = performance.now()
    let current = this.#seen
    while (current === this.#seen) {
      if (performance.now() - start >= timeoutMs()) return
      current = await this.#lookAfter(this.#intervalMs)
    }
    // A file that is being copied is not worth reading yet, but one that always grows must be.
    for (let look = 0; look < 20; look++) {
      const previous = current
      current = await this.#lookAfter(250)
      if (current === previous) return
    }
  }

  async #lookAfter(delayMs: number): Promise<string> {
    await sleep(delayMs, undefined, { signal: this.#signal, ref: false })
    return this.#fingerprint()
  }

  async #fingerprint(): Promise<string> {
    const hash = createHash('sha256')
    try {
      const { files, unreadable } = await this.#folder.list()
      for (const [name, file] of files) hash.update(`${name}\0${stampOf(file)}\0`)
      hash.update(`${this.#folder.exists} ${unreadable.length}`)
      // Each file adds to the cost of a look, so large folders get fewer.
      this.#intervalMs = Math.min(500 + files.size, 30_000)
    } catch (error) {
      hash.update(messageOf(error))
    }
    return hash.digest('hex')
  }
}
