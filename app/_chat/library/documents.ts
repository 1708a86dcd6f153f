import type { DocumentList } from '../../../lib/protocol/people.ts'
import { request, requestJson, toRequestError, unreachable, withBasePath } from '../api.ts'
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

/** Uses `XMLHttpRequest`, since `fetch` reports no progress for what it sends. */
export function putDocument(
  { path, file, mayReplace }: OutgoingFile,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const put = new XMLHttpRequest()
    // The list shows how the reading goes, so the next file need not wait for it.
    put.open('PUT', withBasePath(`${addressOf(path)}?later`))
    // The list may lack a file: one in a folder that is closed to this admin, or just added.
    if (!mayReplace) put.setRequestHeader('If-None-Match', '*')
    put.upload.onprogress = ({ loaded }) => onProgress(loaded)
    put.onload = () =>
      put.status < 300 ? resolve() : reject(toRequestError(put.status, put.responseText))
    put.onerror = () => reject(unreachable())
    put.onabort = () => reject(signal.reason)
    signal.addEventListener('abort', () => put.abort())
    put.send(file)
  })
}
