import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import mime from 'mime'
import { codeOf, isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import type { Upload } from '../../protocol/api.ts'
import { indexUpload, removeUploads } from '../../rag/indexing/app-index.ts'
import { storageFull } from '../../db/database.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import { type Caller, owned } from '../caller.ts'
import { getStoredFilePath, newUploadId, urlOfUpload } from '../authoring/stored-file.ts'

/** Files that people attach to chats. Each is its owner's alone. */
export class Uploads {
  readonly #store: ChatStore

  constructor(store: ChatStore) {
    this.#store = store
  }

  /** Keeps the file even when it cannot be searched, since a workflow may still read it. */
  async add({ owner }: Caller, name: string, bytes: Uint8Array): Promise<Upload> {
    const id = newUploadId(name)
    const path = getStoredFilePath({ id })
    const upload = {
      id,
      name,
      size: bytes.length,
      type: mime.getType(id) ?? 'application/octet-stream',
    }
    try {
      await mkdir(dirname(path), { recursive: true })
      await writeFile(path, bytes, { flag: 'wx' })
      await this.#store.use(({ uploads }) => uploads.create({ ...upload, owner }))
    } catch (error) {
      await rm(path, { force: true })
      throw codeOf(error) === 'ENOSPC' ? storageFull(error) : error
    }

    const url = urlOfUpload(id)
    if (upload.type.startsWith('image/')) return { ...upload, url }
    return { ...upload, url, warning: await indexUpload({ id, name, path, url }).catch(toWarning) }
  }

  /** The name that the file was uploaded under. */
  async nameOf(caller: Caller, id: string): Promise<string> {
    return owned(caller, await this.#store.use(({ uploads }) => uploads.get(id)), 'upload').name
  }
}

function toWarning(err: unknown): Upload['warning'] {
  logger().error({ err }, 'Could not index an upload')
  if (isFlowhostError(err)) return { code: err.code, message: err.message }
  return { code: 'not_indexed', message: 'The file was kept, but it could not be indexed.' }
}

/** Call it once the store has forgotten the uploads, after which nobody can reach them. */
export async function removeUploadedFiles(ids: string[]): Promise<void> {
  if (ids.length === 0) return
  await Promise.all(ids.map((id) => rm(getStoredFilePath({ id }), { force: true })))
  await removeUploads(ids).catch((err: unknown) => {
    logger().error({ err, ids }, 'Could not remove uploads from the index')
  })
}
