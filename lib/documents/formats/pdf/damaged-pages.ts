import { inflateSync } from 'node:zlib'
import type { PageObjects } from './page-objects.ts'
import type { PdfPage } from './pdf-page.ts'
import type { Handle } from './pdfium.ts'

/** A blank page has a few commands that set things up. */
const mostBytesOfBlank = 130

/** PDFium shows a page whose commands are lost as a blank one. This tells the two apart. */
export function hasLostContent(page: PdfPage, document: Handle, number: number): boolean {
  if (page.pdfium.api.FPDFPage_CountObjects(page.handle) > 0) return false
  const file = savedAlone(page, document, number).toString('latin1')
  const references = /\/Contents\s*(\[[^\]]*\]|\d+ 0 R)/.exec(file)?.[1] ?? ''
  return [...references.matchAll(/(\d+) 0 R/g)].some(([, object]) => {
    const pattern = new RegExp(
      `\\n${object} 0 obj([^]{0,500}?)stream\\r?\\n([^]*?)\\r?\\nendstream`,
    )
    const [, dictionary = '', stream = ''] = pattern.exec(file) ?? []
    if (!/\/Filter\s*\[?\s*\/FlateDecode/.test(dictionary)) return stream.length > mostBytesOfBlank
    try {
      return /\bT[jJ]\b|\bDo\b/.test(
        inflateSync(Buffer.from(stream, 'latin1'), { maxOutputLength: 1e6 }).toString('latin1'),
      )
    } catch {
      return stream.length > 0
    }
  })
}

/** A picture that cannot be unpacked is drawn as nothing, which looks like a blank scan. */
export function hasLostImage({ pdfium: { api } }: PdfPage, { images }: PageObjects): boolean {
  return images.some(({ handle }) => {
    const bitmap = api.FPDFImageObj_GetBitmap(handle)
    api.FPDFBitmap_Destroy(bitmap)
    return !bitmap
  })
}

/** Saving is the only way to see a page's commands. */
function savedAlone({ pdfium }: PdfPage, document: Handle, number: number): Buffer {
  const { api } = pdfium
  const copy = api.FPDF_CreateNewDocument()
  const writer = api.PDFiumExt_OpenFileWriter()
  api.FPDF_ImportPages(copy, document, String(number), 0)
  api.PDFiumExt_SaveAsCopy(copy, writer)
  const bytes = pdfium.filled((buffer, length) =>
    buffer
      ? api.PDFiumExt_GetFileWriterData(writer, buffer, length)
      : api.PDFiumExt_GetFileWriterSize(writer),
  )
  api.PDFiumExt_CloseFileWriter(writer)
  api.FPDF_CloseDocument(copy)
  return bytes
}
