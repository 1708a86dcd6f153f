import { randomBytes } from 'node:crypto'
import { extname } from 'node:path'
import { FlowhostError } from '../../core/error.ts'
import { fileUrl, projectPath } from '../../core/project-folders.ts'

/** The folder inside `output/` whose files are served to their owners only. */
export const uploadsFolder = 'uploads'

const uploadId = /^[0-9a-f]{32}(\.[a-z0-9]{1,16})?$/
const uploadUrl = new RegExp(`/api/files/output/${uploadsFolder}/([^/?#]+)$`)

/** Of the name that the user typed, only a plain extension ever reaches the disk. */
export function newUploadId(name: string, bytes: Buffer = randomBytes(16)): string {
  const id = bytes.toString('hex', 0, 16)
  const withExtension = id + extname(name).toLowerCase()
  return uploadId.test(withExtension) ? withExtension : id
}

/** Where an uploaded file is on disk. */
export function getStoredFilePath({ id }: { id: string }): string {
  if (!uploadId.test(id)) {
    throw new FlowhostError(
      'invalid_request',
      `${JSON.stringify(id)} is not the id of an upload. Use the id that POST /api/files gave.`,
    )
  }
  return projectPath('output', uploadsFolder, id)
}

export function urlOfUpload(id: string): string {
  return fileUrl('output', `${uploadsFolder}/${id}`)
}

export function uploadIdIn(url: string): string | undefined {
  const id = url.startsWith('data:') ? undefined : uploadUrl.exec(url)?.[1]
  return id && uploadId.test(id) ? id : undefined
}
