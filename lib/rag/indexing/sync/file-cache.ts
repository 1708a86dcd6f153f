import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { isRecord } from '../../../core/json.ts'
import { fileLimits } from '../../../documents/file-limits.ts'
import type { ListedFile } from '../../../documents/list-files.ts'
import { shortId } from '../short-id.ts'
import type { SyncState } from './sync-state.ts'

export interface Reason {
  code: string
  message: string
}

export interface KnownFile {
  stamp: string
  /** Made from the file's path and bytes, so every instance arrives at the same one. */
  revision: string
  /** Of the bytes alone, by which a moved file is recognised. */
  hash?: string
  /** Why it was left out, by which version of its reader, and until when that is believed. */
  skip?: Reason & { reader?: string; until: number }
  warnings?: Reason[]
}

/** File systems count time in steps, so a second write within one would leave the same stamp. */
const timeStepMs = 20

const listName = 'files.json'

const saveEveryMs = 2000

export function stampOf({ size, mtimeMs, ctimeMs }: ListedFile): string {
  return `${size} ${mtimeMs} ${ctimeMs}`
}

/** Saves a sync from reading unchanged files. Losing it costs their warnings and a pass of hashing. */
export class FileCache {
  readonly #state: SyncState
  readonly #files: Map<string, KnownFile>
  #isChanged = false
  #savedAt = 0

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

  get(name: string): KnownFile | undefined {
    return this.#files.get(name)
  }

  async identify(name: string, file: ListedFile): Promise<KnownFile> {
    const known = this.#files.get(name)
    if (known?.stamp === stampOf(file) && known.revision) return known
    const isFresh = Math.abs(Date.now() - file.ctimeMs) < timeStepMs
    const hash = await hashOf(file)
    const identity = { stamp: isFresh ? '' : stampOf(file), revision: shortId(name, hash), hash }
    if (known?.revision !== identity.revision) return this.remember(name, identity)
    // Touching a file is how to have it tried again.
    const skip = known.skip && { ...known.skip, until: known.stamp ? 0 : known.skip.until }
    return this.remember(name, { ...known, ...identity, skip })
  }

  rememberUnreadable(name: string, file: ListedFile, reason: Reason): void {
    this.remember(name, { stamp: stampOf(file), revision: '', skip: { ...reason, until: 0 } })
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
    this.#isChanged = false
    this.#savedAt = Date.now()
    await this.#state.write(listName, [JSON.stringify(Object.fromEntries(this.#files))])
  }

  /** Lets the list of documents follow a long sync. */
  async saveNowAndThen(): Promise<void> {
    if (Date.now() - this.#savedAt >= saveEveryMs) await this.save()
  }
}

/** The `revision` that the file at `path` would be known by. */
export async function contentOf(name: string, path: string): Promise<string> {
  const stats = await stat(path)
  return stats.isFile() ? shortId(name, await hashOf({ path, size: stats.size })) : ''
}

async function hashOf({ path, size }: Pick<ListedFile, 'path' | 'size'>): Promise<string> {
  if (size > fileLimits().fileBytes) return `too large: ${size}`
  const hash = createHash('sha256')
  for await (const bytes of createReadStream(path)) hash.update(bytes)
  return hash.digest('hex')
}
