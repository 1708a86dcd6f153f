import { estimateTokens } from '../llm/window/tokens.ts'
import { DiskFile } from './disk-file.ts'
import type { Metadata, TextNodeInit } from './document.ts'
import type { FileLimits } from './file-limits.ts'
import { formatOf } from './format-of.ts'
import type { JsonOptions } from './formats/json.ts'
import { decodeInPieces } from './formats/text.ts'
import { type OcrSettings, withOcrSettings } from './ocr/languages.ts'
import { parseFile } from './parse-file.ts'
import { nodeOf, passagesOfLong } from './splitting/passages.ts'
import { SentenceSplitter } from './splitting/sentence-splitter.ts'
import { skip } from './skipped.ts'
import { serveJobs } from './workers/worker-protocol.ts'

export interface ParseJob {
  path: string
  /** The name that decides the format. An upload is stored under another. */
  name: string
  /** Put on every document. */
  metadata: Metadata
  limits: FileLimits
  json?: JsonOptions
  ocr: OcrSettings
  /** What a custom reader made of the file, which then needs no parsing. */
  sections?: TextNodeInit[]
  /** Asks for nodes instead of documents. */
  split?: Split
}

interface Split {
  chunkSize: number
  chunkOverlap: number
}

/** Where a text was found says nothing about what it means. */
const locationKeys = ['page_number', 'slide_number', 'row_start', 'row_end']
/** The model may be told where a text is from, but has no use for the rest of the bookkeeping. */
const shownToModel = new Set(['file_name', ...locationKeys])

serveJobs<ParseJob, TextNodeInit>(async (job, report) => {
  const { split } = job
  if (split && !job.sections && isPlainText(job)) return atLeastOne(nodesOfText(job, split))
  const sections =
    job.sections ??
    (await withOcrSettings(job.ocr, () => parseFile(job.path, { ...job, ...report })))
  const documents = sections
    .filter(({ text }) => text?.trim())
    .map((section, index) => toDocument(section, index, job))
  return atLeastOne(split ? nodesOf(documents, split) : documents)
})

function isPlainText({ path, name, limits }: ParseJob): boolean {
  const file = new DiskFile(path, limits)
  try {
    return formatOf(name, file) === 'text'
  } finally {
    file.close()
  }
}

/** Plain text is one document however long it is, so it is cut as it is read. */
function* nodesOfText(job: ParseJob, split: Split): Generator<TextNodeInit> {
  const document = toDocument({}, 0, job)
  const options = {
    size: split.chunkSize,
    overlap: split.chunkOverlap,
    countTokens: estimateTokens,
  }
  const file = new DiskFile(job.path, job.limits)
  try {
    for (const passage of passagesOfLong(decodeInPieces(file), options))
      yield nodeOf(document, passage)
  } finally {
    file.close()
  }
}

function* nodesOf(documents: TextNodeInit[], split: Split): Generator<TextNodeInit> {
  const splitter = new SentenceSplitter(split)
  for (const document of documents) yield* splitter.getNodesFromDocuments([document])
}

function* atLeastOne<Item>(items: Iterable<Item>): Generator<Item> {
  let isEmpty = true
  for (const item of items) {
    isEmpty = false
    yield item
  }
  if (isEmpty) throw skip('no-text', 'The file holds no text.')
}

function toDocument(
  section: TextNodeInit,
  index: number,
  { path, metadata, split }: ParseJob,
): TextNodeInit {
  const source = typeof metadata.file_path === 'string' ? metadata.file_path : path
  const bookkeeping = [
    ...Object.keys(metadata),
    ...locationKeys.filter((key) => section.metadata?.[key] !== undefined),
  ]
  return {
    // A custom reader may use an id in several files, and nodes must not collide in an index.
    id_: (!split && section.id_) || `${source}#${index + 1}`,
    // PostgreSQL stores neither NUL nor half a surrogate pair.
    text: section.text?.replaceAll('\0', '').toWellFormed(),
    metadata: { ...section.metadata, ...metadata },
    excludedEmbedMetadataKeys: [...(section.excludedEmbedMetadataKeys ?? []), ...bookkeeping],
    excludedLlmMetadataKeys: [
      ...(section.excludedLlmMetadataKeys ?? []),
      ...bookkeeping.filter((key) => !shownToModel.has(key)),
    ],
  }
}
