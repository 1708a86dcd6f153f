import { extname } from 'node:path'
import type { Part } from './blocks.ts'
import type { Bytes } from './bytes.ts'
import { DiskFile } from './disk-file.ts'
import type { TextNodeInit } from './document.ts'
import type { FileLimits } from './file-limits.ts'
import { formatOf, holdsTables, isMail } from './format-of.ts'
import { attachedParts } from './formats/attachments.ts'
import { readCsv } from './formats/csv.ts'
import { type JsonOptions, readJson, readJsonTables } from './formats/json.ts'
import { type Opening, openingOf } from './formats/opening.ts'
import { type Table, tablePart } from './formats/table.ts'
import { decodeText } from './formats/text.ts'
import type { Reading } from './reading.ts'
import { renderParts } from './rendering/render.ts'
import { skip } from './skipped.ts'

interface ParseOptions extends Partial<Reading> {
  name: string
  limits: FileLimits
  json?: JsonOptions
}

interface Wanted {
  json?: JsonOptions
  /** JSON is then read as tables, and attachments that can hold none are passed over. */
  onlyTables?: boolean
}

/** Reads a file with the built-in readers. It blocks, so call it only in a worker. */
export async function parseFile(path: string, options: ParseOptions): Promise<TextNodeInit[]> {
  return renderParts(await readParts(path, options.name, openingOf(options), options))
}

/** The tables of a file, or of a mail's attachments. It blocks, so call it only in a worker. */
export async function parseTables(path: string, limits: FileLimits): Promise<Table[]> {
  const leftOut: string[] = []
  const opening = openingOf({ limits, warn: ({ message }) => leftOut.push(message) })
  const parts = await readParts(path, path, opening, { onlyTables: true })
  const tables = parts.flatMap(({ blocks, metadata: { attachment } }) =>
    blocks.flatMap((block) => {
      if (block.kind !== 'records') return []
      const name = [attachment, block.table.name].filter(Boolean).join(' > ') || undefined
      return { ...block.table, name, warnings: [...block.table.warnings, ...leftOut] }
    }),
  )
  if (tables.length > 0 || (isMail(path) && leftOut.length === 0)) return tables
  throw skip('no-text', [`This ${extname(path)} file holds no table.`, ...leftOut].join(' '))
}

async function readParts(
  path: string,
  name: string,
  opening: Opening,
  wanted: Wanted,
): Promise<Part[]> {
  const { onlyTables } = wanted
  const file = new DiskFile(path, opening.limits)
  const parts = await readOwnParts(name, file, opening, wanted).finally(() => file.close())
  const attached = await attachedParts(opening, async (inner, content, within) =>
    onlyTables && !holdsTables(inner) ? [] : readOwnParts(inner, content, within, { onlyTables }),
  )
  return parts.concat(attached)
}

async function readOwnParts(
  name: string,
  bytes: Bytes,
  opening: Opening,
  { onlyTables, json }: Wanted,
): Promise<Part[]> {
  // The larger readers load on first use, so that a worker starts fast.
  const format = formatOf(name, bytes)
  switch (format) {
    case 'pdf':
      return (await import('./formats/pdf/read-pdf.ts')).readPdf(bytes, opening)
    case 'image':
      return (await import('./ocr/read-image.ts')).readImage(bytes.subarray(), opening)
    case 'office':
    case 'mail':
    case 'rtf':
    case 'marked-up sheets':
      return (await import('./formats/office.ts')).readOfficeFile(format, bytes.subarray(), opening)
    case 'html': {
      const { readHtml } = await import('./formats/html/html.ts')
      return [{ metadata: {}, blocks: readHtml(bytes.subarray()) }]
    }
    case 'markdown':
      return (await import('./formats/markdown.ts')).readMarkdown(decodeText(bytes))
    case 'csv':
      return readCsv(decodeText(bytes)).map(tablePart)
    case 'json':
      return onlyTables
        ? readJsonTables(decodeText(bytes)).map(tablePart)
        : readJson(decodeText(bytes), json)
    case 'text':
      return [{ metadata: {}, blocks: [{ kind: 'verbatim', text: decodeText(bytes) }] }]
  }
}
