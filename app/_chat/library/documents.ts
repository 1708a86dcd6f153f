import type { DocumentList } from '../../../lib/protocol/people.ts'
import { request, requestJson } from '../api.ts'
import { sendFile } from '../send-file.ts'
import { commonFolder, encodePath } from './paths.ts'
import type { OutgoingFile } from './upload-queue.ts'

const addressOf = (path: string): string => `/api/documents/${encodePath(path)}`

/** The longest filter that the server takes. */
export const longestFilter = 200

/** A path that ends in a slash is a folder. */
export async function removeDocument(path: string): Promise<void> {
  await request(addressOf(path.replace(/\/$/, '')), { method: 'DELETE' })
}

/** Those of `paths` that the library has already. */
export async function takenAmong(paths: string[]): Promise<Set<string>> {
  const wanted = new Set(paths)
  const taken = new Set<string>()
  const query = new URLSearchParams({
    q: (paths.length === 1 ? paths[0]! : commonFolder(paths)).slice(0, longestFilter / 2),
    limit: '1000',
  })
  for (;;) {
    const { documents, nextCursor } = await requestJson<DocumentList>(`/api/documents?${query}`)
    for (const { path } of documents) if (wanted.has(path)) taken.add(path)
    if (nextCursor === null) return taken
    query.set('cursor', nextCursor)
  }
}

export async function putDocument(
  { path, file, mayReplace }: OutgoingFile,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
): Promise<void> {
  // The list may lack a file: one in a folder that is closed to this admin, or just added.
  const headers = mayReplace ? undefined : { 'If-None-Match': '*' }
  // The list shows how the reading goes, so the next file need not wait for it.
  await sendFile(`${addressOf(path)}?later`, file, { method: 'PUT', headers, signal, onProgress })
}
