import { createHash } from 'node:crypto'
import { readdir, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import mime from 'mime'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { Upload } from '../../protocol/api.ts'
import { indexUpload, removeUploads } from '../../rag/indexing/app-index.ts'
import type { UploadProblem } from '../../rag/indexing/uploads/uploads.ts'
import { getStoredFilePath, newUploadId, urlOfUpload } from '../authoring/stored-file.ts'
import { type Caller, owned } from '../caller.ts'
import { indexNotShared } from '../index-sharing.ts'
import { IncomingFile, incomingFolder } from './incoming-file.ts'

const maxNameLength = 255

/** Ends the record of a problem that is not the file's fault. Such a file is read again. */
const tryAgain = 'Attach it again.'
const interrupted = `The server stopped while reading it. ${tryAgain}`

const uploadsOff = {
  code: 'uploads_off',
  message: 'This server does not read attached files.',
}

/** Files that people attach to chats. Each is its owner's alone. */
export class Uploads {
  /** When false, a file inside a message is still kept with it, but is not read or searched. */
  readonly enabled: boolean
  readonly #store: ChatStore
  /** By upload id, so that a file that comes twice at once is read once. */
  readonly #reading = new Map<string, Promise<Upload['warning']>>()
  /** Set while other instances would not find what this one indexes. */
  isIndexUnshared = (): boolean => false

  constructor(store: ChatStore, enabled: boolean) {
    this.#store = store
    this.enabled = enabled
  }

  /**
   * Keeps the file even when it cannot be searched, since a workflow may still read it. With
   * `reuse`, the same file from the same owner is the same upload.
   */
  async add(
    { owner }: Caller,
    givenName: string,
    file: IncomingFile,
    { reuse = false } = {},
  ): Promise<Upload> {
    if (file.size === 0) throw new FlowhostError('empty_file', 'The file is empty.')
    const upload = describe(givenName, file, reuse ? [owner] : undefined)
    const isImage = upload.type.startsWith('image/')
    // Until it has been read, the store says that it has not, in case this process dies.
    const problem = await this.#keep(owner, upload, file, isImage ? null : interrupted)
    if (!problem?.endsWith(tryAgain)) return upload

    const reading = this.#reading.get(upload.id) ?? this.#read(upload)
    this.#reading.set(upload.id, reading)
    const warning = await reading.finally(() => this.#reading.delete(upload.id))
    return { ...upload, warning: warning ?? (this.isIndexUnshared() ? indexNotShared : undefined) }
  }

  /** Keeps a file that a workflow has made with its chat, and gives its link. A repeat keeps nothing more. */
  async addGenerated(
    chat: { id: string; owner: string },
    name: string,
    bytes: Uint8Array,
  ): Promise<string> {
    const file = new IncomingFile(Infinity)
    try {
      await file.write(bytes)
      const upload = describe(name, file, [chat.owner, chat.id])
      await this.#keep(chat.owner, upload, file, null)
      await this.#store.transaction(({ uploads }) => uploads.attach(chat.id, [upload.id]))
      return upload.url
    } finally {
      await file.discard()
    }
  }

  /** Gives the problem that is on record: `problem`, unless the upload was there already. */
  async #keep(
    owner: string,
    upload: Upload,
    file: IncomingFile,
    problem: string | null,
  ): Promise<string | null> {
    // The row comes first, so that the sweep of unused uploads finds whatever a crash leaves.
    const recorded = await this.#store.use(({ uploads }) =>
      uploads.create({ ...upload, owner }, problem),
    )
    await file.close()
    await rename(file.path, getStoredFilePath(upload))
    return recorded
  }

  async #read({ id, name, url }: Upload): Promise<Upload['warning']> {
    const path = getStoredFilePath({ id })
    const problem: UploadProblem | undefined = this.enabled
      ? await indexUpload({ id, name, path, url }).catch(toProblem)
      : uploadsOff
    const recorded = problem?.mayPass ? `${problem.message} ${tryAgain}` : problem?.message
    await this.#store.use(({ uploads }) => uploads.noteProblem(id, recorded ?? null))
    return problem && { code: problem.code, message: problem.message }
  }

  /** The name that the file was uploaded under. */
  async nameOf(caller: Caller, id: string): Promise<string> {
    return owned(caller, await this.#store.use(({ uploads }) => uploads.get(id)), 'upload').name
  }
}

/** Within `reusedIn`, the same name and bytes get the same id. */
function describe(givenName: string, file: IncomingFile, reusedIn: string[] | undefined): Upload {
  const name = plainName(givenName)
  const seed = reusedIn && JSON.stringify([...reusedIn, name, file.digest()])
  const id = newUploadId(name, seed ? createHash('sha256').update(seed).digest() : undefined)
  const type = mime.getType(id) ?? 'application/octet-stream'
  return { id, name, size: file.size, type, url: urlOfUpload(id) }
}

function plainName(given: string): string {
  const name = given
    .replace(/^.*[\\/]/s, '')
    .replace(/\p{Cc}/gu, '')
    .toWellFormed()
  if (name.trim() && name.length <= maxNameLength) return name
  const message = `The file needs a name of 1 to ${maxNameLength} characters.`
  throw new FlowhostError('invalid_name', message)
}

function toProblem(err: unknown): UploadProblem {
  logger().error({ err }, 'Could not index an upload')
  const { code, message } = isFlowhostError(err)
    ? err
    : { code: 'not_indexed', message: 'The file was kept, but it could not be indexed.' }
  return { code, message, mayPass: true }
}

/** Call it once the store has forgotten the uploads, after which nobody can reach them. */
export async function removeUploadedFiles(ids: string[]): Promise<void> {
  if (ids.length === 0) return
  await Promise.all(ids.map((id) => rm(getStoredFilePath({ id }), { force: true })))
  await removeUploads(ids).catch((err: unknown) => {
    logger().error({ err, ids }, 'Could not remove uploads from the index')
  })
}

/** Removes what was uploaded before `time` and is in no message, half-received files included. */
export async function removeUnusedUploads(store: ChatStore, time: number): Promise<void> {
  await removeUploadedFiles(await store.use(({ uploads }) => uploads.deleteUnattachedSince(time)))
  for (const name of await readdir(incomingFolder()).catch(() => [])) {
    const path = join(/* turbopackIgnore: true */ incomingFolder(), name)
    const stats = await stat(path).catch(() => undefined)
    // Never one that is still arriving, however short the time is.
    if (stats && stats.mtimeMs < Math.min(time, Date.now() - 3_600_000))
      await rm(path, { force: true })
  }
}
