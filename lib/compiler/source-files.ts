import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type { Plugin } from 'esbuild'

export function contentHash(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16)
}

export function isInstalled(path: string): boolean {
  return /[\\/]node_modules[\\/]/.test(path)
}

/** The project's own files that went into a build, and what they held. */
export class SourceFiles {
  readonly #hashes = new Map<string, string | undefined>()
  #missesImport = false

  get paths(): string[] {
    return [...this.#hashes.keys()]
  }

  /** List it before any plugin that loads files. */
  get plugin(): Plugin {
    return {
      name: 'source-files',
      setup: (build) => {
        // Hashed before esbuild reads it, so an edit in between costs a build but is never missed.
        build.onLoad({ filter: /./, namespace: 'file' }, async ({ path }) => {
          if (!isInstalled(path)) await this.add(path)
          return undefined
        })
        build.onEnd(({ errors }) => {
          this.#missesImport = errors.some(({ text }) => text.startsWith('Could not resolve'))
        })
      },
    }
  }

  /** Notes what the file holds now, or will hold once `content` is saved. */
  async add(path: string, content?: string): Promise<void> {
    if (content !== undefined) this.#hashes.set(path, contentHash(content))
    else if (!this.#hashes.has(path)) this.#hashes.set(path, await hashOfFile(path))
  }

  /** Whether building again could give another result. */
  async changed(): Promise<boolean> {
    if (this.#missesImport) return true
    const changes = await Promise.all(
      [...this.#hashes].map(async ([path, hash]) => (await hashOfFile(path)) !== hash),
    )
    return changes.includes(true)
  }
}

function hashOfFile(path: string): Promise<string | undefined> {
  return readFile(path).then(contentHash, () => undefined)
}
