import { useState } from 'react'
import { messageOf } from '../../../lib/core/error.ts'
import type { Upload } from '../../../lib/protocol/api.ts'
import { formatSize, uploadFile } from './upload-file.ts'

export interface Attachment {
  key: number
  name: string
  progress: number
  upload?: Upload
  /** Why the file was refused. */
  problem?: string
  controller: AbortController
}

let nextKey = 0

function refusalOf({ size }: File, maxBytes: number): string | undefined {
  if (size === 0) return 'The file is empty.'
  if (size > maxBytes) return `The file is over the upload limit of ${formatSize(maxBytes)}.`
}

/** The files for the next message. Each is uploaded as soon as it is added. */
export function useAttachments(maxBytes: number) {
  const [attachments, setAttachments] = useState<Attachment[]>([])

  function add(file: File): void {
    const key = nextKey++
    const controller = new AbortController()
    const problem = refusalOf(file, maxBytes)
    const update = (change: Partial<Attachment>) =>
      setAttachments((all) => all.map((each) => (each.key === key ? { ...each, ...change } : each)))

    setAttachments((all) => [...all, { key, name: file.name, progress: 0, problem, controller }])
    if (problem) return
    const onProgress = (progress: number) => update({ progress })
    uploadFile(file, { signal: controller.signal, onProgress }).then(
      (upload) => update({ upload }),
      (error: unknown) => update({ problem: messageOf(error) }),
    )
  }

  return {
    attachments,
    uploads: attachments.flatMap(({ upload }) => upload ?? []),
    isUploading: attachments.some(({ upload, problem }) => !upload && !problem),
    add: (files: Iterable<File>) => [...files].forEach(add),
    remove({ key, controller }: Attachment) {
      controller.abort()
      setAttachments((all) => all.filter((each) => each.key !== key))
    },
    clear: () => setAttachments([]),
    restore: (earlier: Attachment[]) => setAttachments((all) => [...earlier, ...all]),
  }
}
