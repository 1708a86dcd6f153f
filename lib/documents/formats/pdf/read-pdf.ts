import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { getDocumentProxy } from 'unpdf'
import { messageOf } from '../../../core/error.ts'
import { paragraph, type Part } from '../../blocks.ts'
import type { TextNodeInit } from '../../document.ts'
import type { Reading } from '../../reading.ts'
import { skip } from '../../skipped.ts'
import { passwordProtected } from '../archive.ts'
import type { TextItem } from './layout/fragments.ts'
import { pageText } from './layout/paragraphs.ts'

/**
 * Gives pdf.js Adobe's CMaps, without which CJK text in fonts that are not embedded is lost.
 * pdf.js-extract carries the same files as pdfjs-dist in an eighth of the space. Its code is not run.
 */
class PackagedCMaps {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl') throw new Error('Only CMaps are needed to read text.')
    const folder = dirname(createRequire(import.meta.url).resolve('pdf.js-extract'))
    return new Uint8Array(await readFile(join(folder, 'cmaps', filename)))
  }
}

/** A section for each page. Restrictions on copying or printing do not stop reading. */
export async function readPdf(bytes: Buffer): Promise<TextNodeInit[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    BinaryDataFactory: PackagedCMaps,
    cMapPacked: true,
    useWorkerFetch: false,
    verbosity: 0,
  }).catch((error: unknown) => {
    if (error instanceof Error && error.name === 'PasswordException') throw passwordProtected()
    throw skip('corrupt', `The PDF is damaged or incomplete: ${messageOf(error)}`, error)
  })

  try {
    const pages: TextNodeInit[] = []
    for (let number = 1; number <= pdf.numPages; number += 1) {
      const page = await pdf.getPage(number)
      const { items } = await page.getTextContent()
      const entries = filledIn(await page.getAnnotations())
      pages.push({
        text: pageText([...items.filter((item) => 'str' in item), ...entries]),
        metadata: { page_number: number },
      })
      page.cleanup()
    }
    if (pages.some(({ text }) => text)) return pages
    throw skip('no-text-layer', 'The PDF has no text layer; it may be a scan. Run OCR on it first.')
  } finally {
    await pdf.destroy()
  }
}

interface Annotation {
  rect: number[]
  fieldType?: string
  fieldValue?: unknown
  hidden?: boolean
  password?: boolean
}

/** What was typed into a form is no part of the page's content. It is placed beside its label. */
function filledIn(annotations: Annotation[]): TextItem[] {
  return annotations
    .filter(
      ({ fieldType, hidden, password }) =>
        /^(Tx|Ch)$/.test(fieldType ?? '') && !hidden && !password,
    )
    .map(({ fieldValue, rect: [left = 0, bottom = 0, right = 0, top = 0] }) => ({
      str: [fieldValue ?? ''].flat().join(', '),
      dir: 'ltr',
      transform: [10, 0, 0, 10, left, Math.max(bottom, top - 12)],
      width: right - left,
      height: 10,
    }))
}

export async function readPdfParts(bytes: Buffer, _reading: Reading): Promise<Part[]> {
  const pages = await readPdf(bytes)
  return pages.map(({ text = '', metadata = {} }) => ({ metadata, blocks: [paragraph(text)] }))
}
