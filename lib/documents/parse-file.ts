import { readFileSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import type { TextNodeInit } from './document.ts'
import { checkFileSize, type FileLimits } from './file-limits.ts'
import { formatOf } from './format-of.ts'
import { Archive } from './formats/archive.ts'
import { readCsv } from './formats/csv.ts'
import { readDocx } from './formats/ooxml/docx.ts'
import { readEpub } from './formats/html/epub.ts'
import { readHtml } from './formats/html/html.ts'
import { type JsonOptions, readJson, readJsonTables } from './formats/json.ts'
import { readMarkdown } from './formats/markdown.ts'
import { relationshipsOf } from './formats/ooxml/relationships.ts'
import { readPptx } from './formats/ooxml/pptx.ts'
import { toSections } from './formats/sections.ts'
import { type Table, tableSection } from './formats/table.ts'
import { decodeText } from './formats/text.ts'
import { readXlsx } from './formats/ooxml/xlsx.ts'
import type { Reading } from './reading.ts'
import { skip } from './skipped.ts'

interface ParseOptions extends Partial<Reading> {
  name: string
  limits: FileLimits
  json?: JsonOptions
}

/** Reads a file with the built-in readers. It blocks, so call it only in a worker. */
export async function parseFile(
  path: string,
  { name, limits, json }: ParseOptions,
): Promise<TextNodeInit[]> {
  const bytes = readWithin(path, limits)
  switch (formatOf(name, bytes)) {
    case 'pdf':
      return (await import('./formats/pdf/read-pdf.ts')).readPdf(bytes)
    case 'zip':
      return readArchive(await Archive.open(bytes, limits.unpackedBytes))
    case 'html':
      return toSections(readHtml(bytes))
    case 'markdown':
      return readMarkdown(decodeText(bytes))
    case 'csv':
      return readCsv(decodeText(bytes)).map(tableSection)
    case 'json':
      return readJson(decodeText(bytes), json)
    case 'text':
      return [{ text: decodeText(bytes).trimEnd() }]
  }
}

/** The tables of a CSV, XLSX or JSON file. It blocks, so call it only in a worker. */
export async function parseTables(path: string, limits: FileLimits): Promise<Table[]> {
  const bytes = readWithin(path, limits)
  const format = formatOf(path, bytes)
  if (format === 'csv') return readCsv(decodeText(bytes))
  if (format === 'json') return readJsonTables(decodeText(bytes))
  const archive = format === 'zip' && (await Archive.open(bytes, limits.unpackedBytes))
  const main = archive && mainPartOf(archive)
  if (main && main.startsWith('xl/')) return readXlsx(archive, main)
  throw skip('unsupported-format', `This ${extname(path)} file holds no table.`)
}

function readWithin(path: string, limits: FileLimits): Buffer {
  const stats = statSync(path)
  // Reading a pipe would block in a system call, where the thread cannot be stopped.
  if (!stats.isFile()) throw skip('unreadable', 'It is not a regular file.')
  checkFileSize(stats.size, limits)
  return readFileSync(path)
}

function readArchive(archive: Archive): TextNodeInit[] {
  const main = mainPartOf(archive) ?? ''
  if (main.startsWith('word/')) return readDocx(archive, main)
  if (main.startsWith('ppt/')) return readPptx(archive, main)
  if (main.startsWith('xl/')) return readXlsx(archive, main).map(tableSection)
  if (archive.get('META-INF/container.xml')) return readEpub(archive)
  throw skip(
    'corrupt',
    'The file is a zip archive, but holds no document, workbook, slides or book.',
  )
}

function mainPartOf(archive: Archive): string | undefined {
  const declared = relationshipsOf(archive, '').filter(({ type }) => type === 'officeDocument')
  const usual = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml']
  return [...declared.map(({ part }) => part), ...usual].find(
    (part) => part.endsWith('.xml') && archive.get(part),
  )
}
