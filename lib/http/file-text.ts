import { logger } from '../core/log.ts'
import { withoutAdminAdvice } from '../documents/admin-advice.ts'
import { isPdfOrImage } from '../documents/format-of.ts'
import { ocrLanguages } from '../documents/ocr/languages.ts'
import { ocrIsOff } from '../documents/ocr/unread-pages.ts'
import { readDocuments } from '../documents/read-file.ts'
import { isSkip } from '../documents/skipped.ts'
import type { FileText } from '../protocol/file-text.ts'
import { type Section, textOfPictures } from '../rag/indexing/text-of-pictures.ts'
import { Refusal } from './refusal.ts'
import { sendFile } from './send-file.ts'

const mostCharacters = 5_000_000
const places = ['page_number', 'slide_number', 'sheet', 'row_start', 'heading_path']

/** With less load or other limits, the file may be read after all. */
const passingCodes = ['timeout', 'unreadable', 'too-large']
const picturesNotIndexed = 'The text in its pictures is shown once the file is indexed.'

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

  const { isFinal, ...reading } = await read(file, name, request.signal)
  const headers = isFinal ? cached : { 'Cache-Control': 'no-store' }
  return Response.json(shown(reading), { headers })
}

/** OCR can take minutes, so it is never run here: the index has what it read. */
async function read(
  file: string,
  name: string,
  signal: AbortSignal,
): Promise<FileText & { isFinal: boolean }> {
  const problems: string[] = []
  let isFinal = true
  const sections = await readDocuments(file, {
    metadata: { file_name: name },
    ocr: false,
    signal,
    onWarning: ({ message }) => problems.push(message),
  }).catch((error: unknown) => {
    if (!isSkip(error)) throw error
    problems.push(error.message)
    isFinal = !passingCodes.includes(error.code)
    return []
  })

  const others = problems.filter((problem) => !problem.includes(ocrIsOff))
  const lacksPictures = others.length < problems.length
  if (!lacksPictures || ocrLanguages().length === 0)
    return { sections, problems, isFinal: isFinal && !lacksPictures }
  const pictures = await textOfPictures(file).catch((err: unknown) => {
    logger().warn({ err }, 'The text of pictures could not be taken from the index')
  })
  if (!pictures) return { sections, problems: [...others, picturesNotIndexed], isFinal: false }
  const isEmpty = sections.length + pictures.length === 0
  return {
    sections: withPictures(sections, pictures),
    problems: isEmpty ? ['OCR found no text that it can read.'] : others,
    isFinal,
  }
}

/** Puts each picture after its slide or page, or else at the end of its document. */
function withPictures(typed: Section[], pictures: Section[]): Section[] {
  const all = [...typed, ...pictures]
  const documents = [...new Set([undefined, ...all.map(({ metadata }) => metadata.attachment)])]
  const documentOf = ({ metadata }: Section): number => documents.indexOf(metadata.attachment)
  const pageOf = ({ metadata }: Section): number =>
    Number(metadata.slide_number ?? metadata.page_number ?? 0)
  return all.sort((a, b) => documentOf(a) - documentOf(b) || pageOf(a) - pageOf(b))
}

function shown({ sections: all, problems: given }: FileText): FileText {
  const problems = given.map(withoutAdminAdvice)
  const sections: FileText['sections'] = []
  let room = mostCharacters
  for (const { text, metadata } of all) {
    const place = Object.entries(metadata).filter(([key]) => places.includes(key))
    sections.push({ text: text.slice(0, room), metadata: Object.fromEntries(place) })
    room -= text.length
    if (room >= 0) continue
    problems.push('Only the start of this long file is shown. Download it for the rest.')
    break
  }
  return { sections, problems }
}
