import type { Opening } from '../opening.ts'
import type { PdfDocument } from './pdf-document.ts'
import type { PdfPage } from './pdf-page.ts'
import type { Handle, Pdfium } from './pdfium.ts'

/** Hands on the files that are attached to the PDF as a whole, as those of a portfolio are. */
export function attachFiles({ pdfium, handle }: PdfDocument, opening: Opening): void {
  const count = pdfium.api.FPDFDoc_GetAttachmentCount(handle)
  for (let at = 0; at < count; at += 1)
    attach(pdfium, pdfium.api.FPDFDoc_GetAttachment(handle, at), opening)
}

/** Hands on the files that are pinned to a page. */
export function attachPinnedFiles({ pdfium, handle }: PdfPage, opening: Opening): void {
  const { api } = pdfium
  const count = api.FPDFPage_GetAnnotCount(handle)
  for (let at = 0; at < count; at += 1) {
    const annotation = api.FPDFPage_GetAnnot(handle, at)
    attach(pdfium, api.FPDFAnnot_GetFileAttachment(annotation), opening)
    api.FPDFPage_CloseAnnot(annotation)
  }
}

function attach(pdfium: Pdfium, file: Handle, { attachments, unpacking }: Opening): void {
  if (!file) return
  const { api, out } = pdfium
  const name = pdfium.text((...to) => api.FPDFAttachment_GetName(file, ...to), 'utf16le')
  // The settings that Acrobat made the PDF with.
  if (name.endsWith('.joboptions')) return
  const bytes = pdfium.filled((buffer, room) => {
    const length = api.FPDFAttachment_GetFile(file, buffer, room, out) ? pdfium.integer(0) : 0
    if (!buffer) unpacking.spend(length)
    return length
  })
  attachments.push({ name: name || 'attachment', open: () => bytes })
}
