import { isPdfOrImage } from '../documents/format-of.ts'
import { readDocuments } from '../documents/read-file.ts'
import { isSkip } from '../documents/skipped.ts'
import type { FileText } from '../protocol/file-text.ts'
import { Refusal } from './refusal.ts'
import { sendFile } from './send-file.ts'

const mostCharacters = 5_000_000
const places = ['page_number', 'slide_number', 'sheet', 'row_start', 'heading_path']

/** Answers with a file or, for `?as=text`, with what it says. The caller checks who may have it. */
export async function sendFileOrText(
  request: Request,
  file: string,
  name: string,
): Promise<Response> {
  if (new URL(request.url).searchParams.get('as') !== 'text') return sendFile(request, file, name)
  // A browser shows these itself, and reading a scan can take minutes.
  if (isPdfOrImage(name)) {
    throw new Refusal(400, 'invalid_request', 'PDFs and images are not served as text.')
  }
  const ifNoneMatch = { 'If-None-Match': request.headers.get('if-none-match') ?? '' }
  const probe = new Request(request.url, { method: 'HEAD', headers: ifNoneMatch })
  const described = await sendFile(probe, file, name)
  const cached = { 'Cache-Control': 'private, no-cache', ETag: described.headers.get('etag') ?? '' }
  if (described.status === 304) return new Response(null, { status: 304, headers: cached })

  const text = await readText(file, name, request.signal)
  // A problem may pass, as when the reader ran out of time.
  const headers = text.problems.length > 0 ? { 'Cache-Control': 'no-store' } : cached
  return Response.json(text, { headers })
}

async function readText(file: string, name: string, signal: AbortSignal): Promise<FileText> {
  const problems: string[] = []
  const documents = await readDocuments(file, {
    metadata: { file_name: name },
    signal,
    onWarning: ({ message }) => problems.push(message),
  }).catch((error: unknown) => {
    if (!isSkip(error)) throw error
    problems.push(error.message)
    return []
  })

  const sections: FileText['sections'] = []
  let room = mostCharacters
  for (const { text, metadata } of documents) {
    const place = Object.entries(metadata).filter(([key]) => places.includes(key))
    sections.push({ text: text.slice(0, room), metadata: Object.fromEntries(place) })
    room -= text.length
    if (room >= 0) continue
    problems.push('Only the start of this long file is shown. Download it for the rest.')
    break
  }
  return { sections, problems }
}
