import { posix } from 'node:path'
import { settlesWithin } from '../../../core/settles-within.ts'
import type { ListedFile } from '../../../documents/list-files.ts'
import { readerVersion } from '../../../documents/reader-version.ts'
import type { FileCache, KnownFile, Reason } from './file-cache.ts'
import { holdsContent, outlivesFailure } from './file-revision.ts'
import { NodeSpool } from '../revisions/node-spool.ts'
import { readForIndex } from '../revisions/read-for-index.ts'
import { RevisionWriter, type WrittenIndex } from '../revisions/revision-writer.ts'
import { removeRevisions, type StoredRevision } from '../revisions/revisions.ts'
import { fileSource } from './source-folder.ts'
import { notIndexed, refusalOf, type SyncListeners, type Tally } from './sync-report.ts'

/** A file that the index does not hold as it would be read now. */
export interface Change {
  name: string
  file: ListedFile
  known: KnownFile
  revision: string
  stored: StoredRevision[]
  /** What is stored under the name that it had before a move. */
  relatives: StoredRevision[]
}

const slowReadMs = 1000

/** Parsing can take minutes to fail, but may succeed later, with less load. */
const retrySkippedAfterMs = 3_600_000

/** These are quick to find out again, or a setting can change them. */
const unrememberedCodes = new Set(['unreadable', 'too-large', 'reader-missing', notIndexed])

/** Reads changed files into the index. A file's failure, at any stage, costs that file alone. */
export class FileWriter {
  constructor(
    private readonly index: WrittenIndex,
    private readonly cache: FileCache,
    private readonly tally: Tally,
    private readonly listeners: SyncListeners,
  ) {}

  async write(changes: Change[]): Promise<void> {
    if (changes.length === 0) return
    const { onProgress } = this.listeners
    const progress = { done: 0, total: changes.length }
    const advance = (): void => onProgress?.({ ...progress, done: ++progress.done })
    onProgress?.({ ...progress })
    await this.cache.save()

    const writer = new RevisionWriter(this.index.store, this.index.embedModel)
    const writeFile = async (change: Change, nodes: NodeSpool): Promise<void> => {
      const { name, file, known, revision: id, stored, relatives } = change
      const reading = readForIndex(file.path, {
        metadata: { file_name: posix.basename(name), file_path: name },
        onProgress: (pages) => onProgress?.({ ...progress, pages }, name),
        onNode: (node) => nodes.add(node),
      })
      // Files that wait for their batch to fill should not also wait for a slow parse.
      const isSlow = !(await settlesWithin(slowReadMs, reading))
      if (isSlow) await writer.flush()
      await (isSlow ? this.cache.save() : this.cache.saveNowAndThen())

      const { warnings, failure } = await reading
      if (failure) {
        await this.leaveOut(change, failure)
        return advance()
      }
      this.cache.remember(name, { ...known, skip: undefined, warnings })
      await writer.write({
        source: fileSource(name),
        id,
        nodes,
        stored,
        relatives,
        onWritten: () => {
          this.tally.report.indexed++
          this.tally.warn(name, warnings)
          advance()
        },
        onFailed: (error) => {
          this.#report(change, refusalOf(error))
          advance()
        },
      })
    }
    for (const change of changes) {
      const nodes = new NodeSpool()
      await writeFile(change, nodes).finally(() => nodes.close())
    }
    await writer.flush()
  }

  async leaveOut(change: Change, reason: Reason & { until?: number }): Promise<void> {
    this.#report(change, reason)
    if (outlivesFailure(change.stored, change.known.revision, reason.code)) return
    await removeRevisions(this.index.store, change.stored)
  }

  #report(
    { name, known, stored }: Change,
    { code, message, until }: Reason & { until?: number },
  ): void {
    until ??= unrememberedCodes.has(code) ? 0 : Date.now() + retrySkippedAfterMs
    const skip = { code, message, until, reader: readerVersion(name) }
    if (holdsContent(stored, known.revision)) {
      // The file is the same and only its reader is new, so the text from before is still right.
      const warnings = [{ code, message: `It keeps the text that was read earlier. ${message}` }]
      this.cache.remember(name, { ...known, skip, warnings })
      this.tally.report.unchanged++
      this.tally.warn(name, warnings)
    } else {
      this.cache.remember(name, { ...known, skip, warnings: undefined })
      this.tally.skip({ file: name, code, message })
    }
  }
}
