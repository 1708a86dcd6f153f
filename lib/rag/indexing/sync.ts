import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { currentScope } from '../../core/scope.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import { customReaderFor } from '../../documents/custom-readers.ts'
import type { Skipped, TextNode } from '../../documents/index.ts'
import type { ListedFile } from '../../documents/list-files.ts'
import { readNodes } from '../../documents/read-file.ts'
import { toSkip } from '../../documents/skipped.ts'
import { FileCache, type KnownFile } from './file-cache.ts'
import { checkAnalysis, checkModel } from './manifest.ts'
import { clearForRebuild, type SyncedIndex, restoreSetAside } from './rebuild.ts'
import { RevisionWriter } from './revision-writer.ts'
import { type StoredRevision, storedRevisions } from './revisions.ts'
import { fileSource, type Listing, type SourceFolder } from './source-folder.ts'

/** What a sync did, in files. */
export interface SyncReport {
  indexed: number
  unchanged: number
  removed: number
  skipped: Skipped[]
}

/** Counts the files that are new or changed. */
export interface SyncProgress {
  done: number
  total: number
}

export interface SyncOptions {
  /** Reads and embeds everything again. */
  rebuild?: boolean
  onProgress?: (progress: SyncProgress) => void
  onSkip?: (skipped: Skipped) => void
  /** Another process is syncing, and this one will follow it. */
  onWait?: () => void
}

interface Change {
  name: string
  file: ListedFile
  known: KnownFile
}

const slowReadMs = 1000

/** These say nothing about the file's content, so its earlier version stays searchable. */
const passingCodes = new Set(['unreadable', 'timeout'])

/** Parsing can take minutes to fail, but may succeed later: after an upgrade, or with less load. */
const retrySkippedAfterMs = 3_600_000

/** These are quick to find out again, and a setting can change them. */
const unrememberedCodes = new Set(['unreadable', 'too-large'])

/** Makes the index match a folder. It stops when the current scope's signal aborts. */
export function syncFolder(
  index: SyncedIndex,
  folder: SourceFolder,
  options: SyncOptions = {},
): Promise<SyncReport> {
  const sync = async (): Promise<SyncReport> => {
    const cache = await FileCache.load(index.state)
    try {
      return await new FolderSync(index, folder, cache, options).run()
    } finally {
      await cache.save()
    }
  }
  return index.state.exclusively(sync, options.onWait)
}

class FolderSync {
  readonly #report: SyncReport = { indexed: 0, unchanged: 0, removed: 0, skipped: [] }
  #stored = new Map<string, StoredRevision[]>()

  constructor(
    private readonly index: SyncedIndex,
    private readonly folder: SourceFolder,
    private readonly cache: FileCache,
    private readonly options: SyncOptions,
  ) {}

  async run(): Promise<SyncReport> {
    const listing = await this.folder.list()
    await this.#loadState()
    for (const skipped of listing.unreadable) this.#skip(skipped)
    await this.#write(await this.#changesIn(listing))
    await this.#removeDeleted(listing)
    this.#report.skipped.sort((a, b) => (a.file < b.file ? -1 : 1))
    return this.#report
  }

  async #loadState(): Promise<void> {
    const { index, folder } = this
    this.#stored = await storedRevisions(index.store)
    if (!folder.exists && [...this.#stored.keys()].some((source) => folder.nameOf(source))) {
      throw new FlowhostError(
        'folder_missing',
        `The folder ${folder.path} is missing, so its files were left in the index. To remove them, ingest it empty.`,
      )
    }
    if (this.options.rebuild) {
      await clearForRebuild(index, folder)
      for (const name of this.cache.names) this.cache.forget(name)
      this.#stored.clear()
    }
    const manifest = await index.store.manifest()
    if (manifest) {
      checkAnalysis(manifest)
      checkModel(manifest, index.embedModel)
    }
    await restoreSetAside(index)
  }

  async #changesIn({ files }: Listing): Promise<Change[]> {
    const changes: Change[] = []
    for (const [name, file] of files) {
      currentScope().signal?.throwIfAborted()
      const known = await this.cache.identify(name, file).catch((error: unknown) => {
        const { code, message } = toSkip(error)
        this.#skip({ file: name, code, message })
      })
      if (!known) continue
      const stored = this.#stored.get(fileSource(name)) ?? []
      if (stored.some(({ id, isComplete }) => isComplete && id === known.revision)) {
        this.#report.unchanged++
        await this.#remove(stored.filter(({ id }) => id !== known.revision))
      } else if (known.skip && Date.now() < known.skip.until && !customReaderFor(name)) {
        await this.#leaveOut({ file: name, code: known.skip.code, message: known.skip.message })
      } else changes.push({ name, file, known })
    }
    return changes
  }

  async #write(changes: Change[]): Promise<void> {
    if (changes.length === 0) return
    let done = 0
    const advance = (files: number): void =>
      this.options.onProgress?.({ done: (done += files), total: changes.length })
    const onWritten = (): void => {
      this.#report.indexed++
      advance(1)
    }
    advance(0)

    const writer = new RevisionWriter(this.index.store, this.index.embedModel)
    for (const change of changes) {
      const source = fileSource(change.name)
      const stored = this.#stored.get(source)
      const reading = this.#read(change)
      // Files that wait for their batch to fill should not also wait for a slow parse.
      if (!(await settlesWithin(slowReadMs, reading))) await writer.flush()
      const nodes = await reading
      if (nodes) await writer.write({ source, id: change.known.revision, nodes, stored, onWritten })
      else advance(1)
    }
    await writer.flush()
  }

  async #read({ name, file, known }: Change): Promise<TextNode[] | undefined> {
    const { signal } = currentScope()
    const metadata = { file_name: name.slice(name.lastIndexOf('/') + 1), file_path: name }
    try {
      return await readNodes(file.path, { metadata, signal })
    } catch (error) {
      signal?.throwIfAborted()
      if (!isFlowhostError(error)) throw error
      const skip = { code: error.code, message: error.message }
      if (!unrememberedCodes.has(skip.code)) {
        const until = Date.now() + retrySkippedAfterMs
        this.cache.remember(name, { ...known, skip: { ...skip, until } })
      }
      await this.#leaveOut({ file: name, ...skip })
    }
  }

  async #removeDeleted({ files, unreadable }: Listing): Promise<void> {
    const isDeleted = (name: string): boolean =>
      !files.has(name) && !unreadable.some(({ file }) => `${name}/`.startsWith(`${file}/`))
    const deleted = [...this.#stored].filter(([source]) => {
      const name = this.folder.nameOf(source)
      return name !== undefined && isDeleted(name)
    })
    await this.#remove(deleted.flatMap(([, revisions]) => revisions))
    this.#report.removed = deleted.length
    for (const name of this.cache.names) {
      if (this.folder.holds(name) && isDeleted(name)) this.cache.forget(name)
    }
  }

  async #leaveOut(skipped: Skipped): Promise<void> {
    this.#skip(skipped)
    if (passingCodes.has(skipped.code)) return
    await this.#remove(this.#stored.get(fileSource(skipped.file)) ?? [])
  }

  #skip(skipped: Skipped): void {
    this.#report.skipped.push(skipped)
    this.options.onSkip?.(skipped)
  }

  async #remove(revisions: StoredRevision[]): Promise<void> {
    if (revisions.length > 0) await this.index.store.remove(revisions.map(({ id }) => id))
  }
}
