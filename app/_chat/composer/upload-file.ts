import type { Upload } from '../../../lib/protocol/api.ts'
import { toRequestError, unreachable, withBasePath } from '../api.ts'

interface UploadOptions {
  signal: AbortSignal
  /** From 0 to 1. */
  onProgress(fraction: number): void
}

/** Uses `XMLHttpRequest`, since `fetch` reports no progress for what it sends. */
export function uploadFile(file: File, { signal, onProgress }: UploadOptions): Promise<Upload> {
  return new Promise<string>((resolve, reject) => {
    const request = new XMLHttpRequest()
    request.open('POST', withBasePath('/api/files'))
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0)
    request.onload = () => {
      if (request.status < 300) resolve(request.responseText)
      else reject(toRequestError(request.status, request.responseText))
    }
    request.onerror = () => reject(unreachable())
    request.onabort = () => reject(signal.reason)
    signal.addEventListener('abort', () => request.abort())
    const form = new FormData()
    form.set('file', file)
    request.send(form)
  }).then((body) => JSON.parse(body) as Upload)
}
