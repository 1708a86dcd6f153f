import { extname } from 'node:path'
import { FlowhostError, isFlowhostError } from '../../../core/error.ts'
import { currentScope } from '../../../core/scope.ts'
import { customReaderFor } from '../../../documents/custom-readers.ts'
import { readerVersion } from '../../../documents/reader-version.ts'
import { toSkip } from '../../../documents/skipped.ts'
import { FileCache } from './file-cache.ts'
import { holdsContent, lacksReader, revisionOf } from './file-revision.ts'
import { type Change, FileWriter } from './file-writer.ts'
import { checkManifest } from '../revisions/manifest.ts'
import { clearForRebuild, restoreSetAside } from './rebuild.ts'
import { removeRevisions, type StoredRevision, storedRevisions } from '../revisions/revisions.ts'
import { fileSource, type Listing, type SourceFolder } from './source-folder.ts'
import { type SyncListeners, type SyncReport, Tally } from './sync-report.ts'
import type { SyncedIndex } from './sync-state.ts'
import { upgradeStore } from '../revisions/upgrade.ts'

export interface SyncOptions extends SyncListeners {
  /** Reads and embeds everything again. */
  rebuild?: boolean
  /** Lets the built-in readers take over files whose registered reader is gone. */
  forgetReaders?: boolean
  /** Another process is syncing, and this one will follow it. */
  onWait?: () => void
}

const readerMissing = {
  code: 'reader-missing',
  message:
    'Such files were indexed by a registered reader that this process lacks, so the index was left as it is. If the reader is gone for good, run `flowhost ingest --forget-readers`.',
}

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
  readonly #tally: Tally
  readonly #writer: FileWriter
  #stored = new Map<string, StoredRevision[]>()

  constructor(
    private readonly index: SyncedIndex,
    private readonly folder: SourceFolder,
    private readonly cache: FileCache,
    private readonly options: SyncOptions,
  ) {
    this.#tally = new Tally(options)
    this.#writer = new FileWriter(index, cache, this.#tally, options)
  }

  async run(): Promise<SyncReport> {
    const listing = await this.folder.list()
    await this.#loadState(listing)
    for (const skipped of listing.unreadable) this.#tally.skip(skipped)
    const changes = await this.#withinOurReach(await this.#changesIn(listing))
    await this.#writer.write(changes)
    await this.#removeDeleted(listing)
    await upgradeStore(this.index.store, new Set(changes.map(({ revision }) => revision)))
    this.#tally.report.skipped.sort((a, b) => (a.file < b.file ? -1 : 1))
    return this.#tally.report
  }

  async #loadState({ files }: Listing): Promise<void> {
    const { index, folder, options } = this
    this.#stored = await storedRevisions(index.store).catch((error: unknown) => {
      if (options.rebuild && isFlowhostError(error, 'index_damaged')) return new Map()
      throw error
    })
    if (!folder.exists && [...this.#stored.keys()].some((source) => folder.nameOf(source))) {
      throw new FlowhostError(
        'folder_missing',
        `The folder ${folder.path} is missing, so its files were left in the index. To remove them, ingest it empty.`,
      )
    }
    if (options.rebuild) {
      await clearForRebuild(index, this.#stored, async (source) => {
        const name = folder.nameOf(source)
        return name === undefined || (files.has(name) && (await this.#lacksReader(name)))
      })
      for (const name of this.cache.names) if (folder.holds(name)) this.cache.forget(name)
      this.#stored.clear()
    }
    checkManifest(await index.store.manifest(), index.embedModel)
    if (await restoreSetAside(index, this.#tally)) this.#stored = await storedRevisions(index.store)
  }

  async #changesIn({ files }: Listing): Promise<Change[]> {
    const gone = this.cache.names.filter((name) => this.folder.holds(name) && !files.has(name))
    const formerNames = new Map(gone.map((name) => [this.cache.get(name)?.hash, name]))
    const changes: Change[] = []
    for (const [name, file] of files) {
      currentScope().signal?.throwIfAborted()
      const known = await this.cache.identify(name, file).catch((error: unknown) => {
        const { code, message } = toSkip(error)
        this.cache.rememberUnreadable(name, file, { code, message })
        this.#tally.skip({ file: name, code, message })
      })
      if (!known) continue
      const revision = revisionOf(known.revision, name)
      const stored = this.#storedOf(name)
      if (stored.some(({ id, isComplete }) => isComplete && id === revision)) {
        this.#tally.report.unchanged++
        this.#tally.warn(name, known.warnings)
        await removeRevisions(
          this.index.store,
          stored.filter(({ id }) => id !== revision),
        )
      } else {
        const former = known.hash && formerNames.get(known.hash)
        const relatives = former ? this.#storedOf(former) : []
        changes.push({ name, file, known, revision, stored, relatives })
      }
    }
    return changes
  }

  /** Leaves out files that just failed, and those whose metadata this process would strip. */
  async #withinOurReach(changes: Change[]): Promise<Change[]> {
    const foreign = new Set<Change>()
    for (const change of changes) if (await this.#lacksReader(change.name)) foreign.add(change)
    const foreignKinds = new Set([...foreign].map(({ name }) => kindOf(name)))

    const ours: Change[] = []
    for (const change of changes) {
      const { name, known, stored } = change
      const isBuiltIn = !customReaderFor(name)
      const { skip } = known
      if (foreign.has(change) && holdsContent(stored, known.revision)) {
        this.#tally.report.unchanged++
      } else if (
        foreign.has(change) ||
        (isBuiltIn && !stored[0] && foreignKinds.has(kindOf(name)))
      ) {
        await this.#writer.leaveOut(change, readerMissing)
      } else if (isBuiltIn && skip?.reader === readerVersion(name) && Date.now() < skip.until) {
        await this.#writer.leaveOut(change, skip)
      } else ours.push(change)
    }
    return ours
  }

  async #removeDeleted({ files, unreadable }: Listing): Promise<void> {
    const isDeleted = (name: string): boolean =>
      !files.has(name) && !unreadable.some(({ file }) => `${name}/`.startsWith(`${file}/`))
    const deleted = [...this.#stored].filter(([source]) => {
      const name = this.folder.nameOf(source)
      return name !== undefined && isDeleted(name)
    })
    await removeRevisions(
      this.index.store,
      deleted.flatMap(([, revisions]) => revisions),
    )
    this.#tally.report.removed = deleted.length
    for (const name of this.cache.names) {
      if (this.folder.holds(name) && isDeleted(name)) this.cache.forget(name)
    }
  }

  async #lacksReader(name: string): Promise<boolean> {
    return !this.options.forgetReaders && lacksReader(this.index.store, name, this.#storedOf(name))
  }

  #storedOf(name: string): StoredRevision[] {
    return this.#stored.get(fileSource(name)) ?? []
  }
}

function kindOf(name: string): string {
  return extname(name).toLowerCase()
}
