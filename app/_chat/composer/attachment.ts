import type { Upload } from '../../../lib/protocol/api.ts'
import type { MessagePart } from '../../../lib/protocol/message.ts'
import { formatBytes } from '../text/format.ts'
import { t } from '../text/text.ts'

/** A file for the next message. */
export interface Attachment {
  key: string
  name: string
  progress: number
  upload?: Upload
  /** Why the file is not on the server. */
  problem?: string
}

export function refusalOf({ size }: File, maxBytes: number): string | undefined {
  if (size === 0) return t('The file is empty.')
  if (size <= maxBytes) return undefined
  return t('The file is over the upload limit of {limit}.', { limit: formatBytes(maxBytes) })
}

export function isUploading({ upload, problem }: Attachment): boolean {
  return !upload && !problem
}

/** Whether an answer would be written without what the file says. */
export function isUnread({ upload, problem }: Attachment): boolean {
  const warning = upload?.warning?.code
  return problem !== undefined || (warning !== undefined && warning !== 'index_not_shared')
}

/** A file that never reached the server leaves a notice, for the chat and for the model. */
export function toPart({ name, upload, problem = '' }: Attachment): MessagePart {
  if (upload)
    return { type: 'file', url: upload.url, mediaType: upload.type, filename: upload.name }
  const text = t('{name} was not attached. {problem}', { name, problem })
  return { type: 'data-notice', data: { text, unattached: true } }
}
