import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { isRecord } from '../../core/json.ts'
import { fileLimits } from '../../documents/file-limits.ts'
import type { ListedFile } from '../../documents/list-files.ts'
import { shortId } from './short-id.ts'
import type { SyncState } from './sync-state.ts'

export interface KnownFile {
  stamp: string
  /** Made from the file's path and bytes, so every instance arrives at the same one. */
  revision: string
  /** Why it was left out, and until when that is believed. */
  skip?: { code: string; message: string; until: number }
}

/** File systems count time in steps, so a second write within one would leave the same stamp. */
const timeStepMs = 20

const listName = 'files.json'

export function stampOf({ size, mtimeMs, ctimeMs }: ListedFile): string {
  return `${size} ${mtimeMs} ${ctimeMs}`
}

/** Saves a sync from reading unchanged files. Losing it costs a pass of hashing, nothing more. */
export class FileCache {
  readonly #state: SyncState
  readonly #files: Map<string, KnownFile>
  #isChanged = false

  private constructor(state: SyncState, files: Map<string, KnownFile>) {
    this.#state = state
    this.#files = files
  }

  static async load(state: SyncState): Promise<FileCache> {
    const read = async (): Promise<unknown> => {
      for await (const line of state.read(listName)) return JSON.parse(line)
    }
    const saved = await read().catch(() => undefined)
    const files = isRecord(saved) ? (saved as Record<string, KnownFile>) : {}
    return new FileCache(state, new Map(Object.entries(files)))
  }

  get names(): string[] {
    return [...this.#files.keys()]
  }

  async identify(name: string, file: ListedFile): Promise<KnownFile> {
    const known = this.#files.get(name)
    if (known?.stamp === stampOf(file)) return known
    const isFresh = Math.abs(Date.now() - file.ctimeMs) < timeStepMs
    const revision = shortId(name, await hashOf(file))
    return this.remember(name, { stamp: isFresh ? '' : stampOf(file), revision })
  }

  remember(name: string, file: KnownFile): KnownFile {
    this.#isChanged = true
    this.#files.set(name, file)
    return file
  }

  forget(name: string): void {
    if (this.#files.delete(name)) this.#isChanged = true
  }

  async save(): Promise<void> {
    if (!this.#isChanged) return
    await this.#state.write(listName, [JSON.stringify(Object.fromEntries(this.#files))])
  }
}

async function hashOf({ path, size }: ListedFile): Promise<string> {
  if (size > fileLimits().fileBytes) return `too large: ${size}`
  const hash = createHash('sha256')
  for await (const bytes of createReadStream(path)) hash.update(bytes)
  return hash.digest('hex')
}
