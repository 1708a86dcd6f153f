import { customReaderFor } from '../../../documents/custom-readers.ts'
import { readerVersion } from '../../../documents/reader-version.ts'
import type { VectorStore } from '../../stores/vector-store.ts'
import type { StoredRevision } from '../revisions/revisions.ts'
import { shortId } from '../short-id.ts'
import { notIndexed } from './sync-report.ts'

// A file's revision is `<content>.<kind of reader>.<version of reader>`. Version 0.1 of Flowhost
// stored the first part alone.

/** All the metadata that a file could have in version 0.1 without a registered reader. */
const builtInKeys = new Set([
  'file_name',
  'file_path',
  'page_number',
  'slide_number',
  'heading_path',
  'sheet',
  'row_start',
  'row_end',
])

/** `content` stands for the file's place and bytes, and `name` decides its reader. */
export function revisionOf(content: string, name: string): string {
  const kind = customReaderFor(name) ? 'registered' : 'built-in'
  return [content, kind, shortId(readerVersion(name))].join('.')
}

/** Whether the index has these very bytes whole, however they were read. */
export function holdsContent(stored: readonly StoredRevision[], content: string): boolean {
  return stored.some(({ id, isComplete }) => isComplete && id.split('.')[0] === content)
}

/** These say nothing about a file's content. */
const passingCodes = new Set(['unreadable', 'timeout', 'reader-missing', notIndexed])

/** Whether what is stored stays searchable when `content` is skipped with this code. */
export function outlivesFailure(
  stored: readonly StoredRevision[],
  content: string,
  code: string,
): boolean {
  return passingCodes.has(code) || holdsContent(stored, content)
}

/** Whether the file was read by a registered reader, and this process has none for it. */
export async function lacksReader(
  store: VectorStore,
  name: string,
  stored: readonly StoredRevision[],
): Promise<boolean> {
  if (customReaderFor(name)) return false
  for (const { id } of stored) {
    const [, kind] = id.split('.')
    if (kind === 'registered') return true
    const chunks = kind ? [] : await store.read(id, 0, 32)
    const keys = chunks.flatMap(({ node }) => Object.keys(node.metadata ?? {}))
    if (keys.some((key) => !builtInKeys.has(key))) return true
  }
  return false
}
