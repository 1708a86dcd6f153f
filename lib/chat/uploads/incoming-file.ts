import { createHash, randomUUID } from 'node:crypto'
import { type FileHandle, mkdir, open, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { codeOf, FlowhostError } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import { projectPath } from '../../core/project-folders.ts'
import { storageFull } from '../../db/database.ts'
import { uploadsFolder } from '../authoring/stored-file.ts'

/** It is hidden, so it is never served, and beside the uploads, so a file moves in one step. */
export const incomingFolder = (): string => projectPath('output', uploadsFolder, '.incoming')

export function uploadTooLarge(maxBytes: number): FlowhostError {
  const message = `The file is over the upload limit of ${formatBytes(maxBytes)}.`
  return new FlowhostError('too_large', message)
}

/** A file on its way to becoming an upload. It goes to disk as it arrives. Always `discard` it. */
export class IncomingFile {
  readonly path = `${incomingFolder()}/${randomUUID()}`
  size = 0
  readonly #maxBytes: number
  readonly #hash = createHash('sha256')
  #handle: FileHandle | undefined

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes
  }

  async write(bytes: Uint8Array): Promise<void> {
    if ((this.size += bytes.length) > this.#maxBytes) throw uploadTooLarge(this.#maxBytes)
    this.#hash.update(bytes)
    try {
      if (!this.#handle) await mkdir(dirname(this.path), { recursive: true })
      this.#handle ??= await open(this.path, 'wx')
      await this.#handle.appendFile(bytes)
    } catch (error) {
      throw codeOf(error) === 'ENOSPC' ? storageFull(error) : error
    }
  }

  /** A hash of what was written. */
  digest(): string {
    return this.#hash.copy().digest('hex')
  }

  async close(): Promise<void> {
    await this.#handle?.close()
  }

  async discard(): Promise<void> {
    await this.close()
    if (this.#handle) await rm(this.path, { force: true })
  }
}
