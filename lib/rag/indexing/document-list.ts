import { withoutAdminAdvice } from '../../documents/admin-advice.ts'
import type { ListedFile } from '../../documents/list-files.ts'
import { currentGate } from './access.ts'
import { FileCache, type KnownFile, type Reason, stampOf } from './sync/file-cache.ts'
import { holdsContent } from './sync/file-revision.ts'
import { projectIndex } from './project-index.ts'
import { type StoredRevision, storedRevisions } from './revisions/revisions.ts'
import { fileSource } from './sync/source-folder.ts'

/** A file in `data/`, and how far it has got. */
export interface DocumentState {
  /** Below `data/`. */
  path: string
  /** `reading` also covers a file that is waiting for its turn. */
  status: 'indexed' | 'reading' | 'skipped'
  /** Why it is skipped, and the code for that. */
  reason?: string
  code?: string
  /** What is missing from an indexed file. */
  warnings: Reason[]
  /** While its scanned pages are being read. */
  pages?: { done: number; total: number }
  /** In bytes. Like the time, it is absent if the file cannot be looked at. */
  size?: number
  /** An ISO time. */
  modifiedAt?: string
}

type Status = Pick<DocumentState, 'status' | 'reason' | 'code' | 'warnings'>

/** The files in `data/` that the current scope may read, sorted by path. */
export async function listDocuments(): Promise<DocumentState[]> {
  const index = projectIndex()
  const [{ files, unreadable }, stored, cache] = await Promise.all([
    index.data.list(),
    storedRevisions(index.vectorStore),
    FileCache.load(index.state),
  ])
  const gate = currentGate()
  const below = (name: string): string => name.slice('data/'.length)
  const documents = unreadable
    .filter(({ file }) => gate.admits(file))
    .map((reason): DocumentState => ({ path: below(reason.file), ...skipped(reason) }))
  for (const [name, file] of files) {
    if (!gate.admits(name)) continue
    const status = statusOf(await knownAsItIs(cache, name, file), stored.get(fileSource(name)))
    const pages = index.keeper?.pagesOf(name)
    const modifiedAt = new Date(file.mtimeMs).toISOString()
    documents.push({
      path: below(name),
      ...status,
      ...(pages && { pages }),
      size: file.size,
      modifiedAt,
    })
  }
  return documents.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** Undefined if no sync has met this version of the file. */
async function knownAsItIs(
  cache: FileCache,
  name: string,
  file: ListedFile,
): Promise<KnownFile | undefined> {
  const known = cache.get(name)
  // A file that a sync met just as it was written has no stamp.
  if (known?.stamp === '') return cache.identify(name, file).catch(() => undefined)
  return known?.stamp === stampOf(file) ? known : undefined
}

function statusOf(known: KnownFile | undefined, stored: StoredRevision[] = []): Status {
  if (known && holdsContent(stored, known.revision)) {
    const warnings = (known.warnings ?? []).map(({ code, message }) => ({
      code,
      message: withoutAdminAdvice(message),
    }))
    return { status: 'indexed', warnings }
  }
  return known?.skip ? skipped(known.skip) : { status: 'reading', warnings: [] }
}

function skipped({ code, message }: Reason): Status {
  return { status: 'skipped', reason: withoutAdminAdvice(message), code, warnings: [] }
}
