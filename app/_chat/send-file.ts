import { refuseSignInPage, toRequestError, unreachable, withBasePath } from './api.ts'
import { t } from './text/text.ts'

interface FileRequest {
  method: 'POST' | 'PUT'
  headers?: Record<string, string>
  /** Sends the file as this field of a form, instead of as the whole body. */
  field?: string
  signal: AbortSignal
  onProgress(sentBytes: number, totalBytes: number): void
}

/** Gives the response's text. It uses `XMLHttpRequest`, since `fetch` reports no progress. */
export async function sendFile(
  path: string,
  file: File,
  { method, headers = {}, field, signal, onProgress }: FileRequest,
): Promise<string> {
  const request = new XMLHttpRequest()
  request.open(method, withBasePath(path))
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value)
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded, total)
  signal.addEventListener('abort', () => request.abort())
  await new Promise((resolve) => {
    request.onload = request.onerror = request.onabort = resolve
    request.send(field === undefined ? file : formWith(field, file))
  })

  signal.throwIfAborted()
  const { status, responseText, responseURL } = request
  if (status === 0) throw await whyUnsent(file)
  if (status >= 300) throw toRequestError(status, responseText)
  refuseSignInPage(!responseURL.endsWith(path), request.getResponseHeader('content-type'))
  return responseText
}

function formWith(field: string, file: File): FormData {
  const form = new FormData()
  form.set(field, file)
  return form
}

/** The browser reports a file that it cannot read just as it does a lost connection. */
async function whyUnsent(file: File): Promise<Error> {
  try {
    await file.slice(0, 1).text()
    return unreachable()
  } catch {
    return new Error(
      t('The browser could not read this. It is a folder, or it has been changed or moved.'),
    )
  }
}
