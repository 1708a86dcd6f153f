import type { Metadata, TextNodeInit } from './document.ts'
import type { FileLimits } from './file-limits.ts'
import type { JsonOptions } from './formats/json.ts'
import { type OcrSettings, withOcrSettings } from './ocr/languages.ts'
import { parseFile } from './parse-file.ts'
import { SentenceSplitter } from './sentence-splitter.ts'
import { skip } from './skipped.ts'
import { serveJobs } from './worker-protocol.ts'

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
  split?: { chunkSize: number; chunkOverlap: number }
}

/** Where a text was found says nothing about what it means. */
const locationKeys = ['page_number', 'slide_number', 'row_start', 'row_end']
/** The model may be told where a text is from, but has no use for the rest of the bookkeeping. */
const shownToModel = new Set(['file_name', ...locationKeys])

serveJobs<ParseJob, TextNodeInit>(async (job, report) => {
  const sections =
    job.sections ??
    (await withOcrSettings(job.ocr, () => parseFile(job.path, { ...job, ...report })))
  const documents = toDocuments(sections, job)
  if (documents.length === 0) throw skip('no-text', 'The file holds no text.')
  return job.split ? new SentenceSplitter(job.split).getNodesFromDocuments(documents) : documents
})

function toDocuments(
  sections: TextNodeInit[],
  { path, metadata, split }: ParseJob,
): TextNodeInit[] {
  const source = typeof metadata.file_path === 'string' ? metadata.file_path : path
  return sections
    .filter(({ text }) => text?.trim())
    .map((section, index) => {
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
    })
}
