import type { Bytes } from '../../bytes.ts'
import { passwordProtected, skip } from '../../skipped.ts'
import { withFileAccess } from './file-access.ts'
import { PdfPage } from './pdf-page.ts'
import { type Handle, Pdfium } from './pdfium.ts'

export interface PdfDocument {
  pdfium: Pdfium
  handle: Handle
  form: Handle
  pageCount: number
  /** Opens a page, counted from 1, for the time of `action`. Gives nothing if the page is damaged. */
  withPage<T>(number: number, action: (page: PdfPage) => T | Promise<T>): Promise<T | undefined>
}

/** PDFium's errors for a missing password, and for a lock of a kind that it does not know. */
const lockErrors = [4, 5]

export function withDocument<T>(
  bytes: Bytes,
  action: (pdf: PdfDocument) => Promise<T>,
): Promise<T> {
  return Pdfium.lend((pdfium) =>
    withFileAccess(pdfium, bytes, async (access) => {
      const { api } = pdfium
      const handle = api.FPDF_LoadCustomDocument(access, '')
      if (!handle) {
        if (lockErrors.includes(api.FPDF_GetLastError())) throw passwordProtected()
        throw skip('corrupt', 'The PDF is damaged or incomplete. Save or download it again.')
      }
      const formInfo = api.PDFiumExt_OpenFormFillInfo()
      const form = api.PDFiumExt_InitFormFillEnvironment(handle, formInfo)
      try {
        return await action(documentOf(pdfium, handle, form))
      } finally {
        api.PDFiumExt_ExitFormFillEnvironment(form)
        api.PDFiumExt_CloseFormFillInfo(formInfo)
        api.FPDF_CloseDocument(handle)
      }
    }),
  )
}

function documentOf(pdfium: Pdfium, handle: Handle, form: Handle): PdfDocument {
  const { api } = pdfium
  return {
    pdfium,
    handle,
    form,
    pageCount: api.FPDF_GetPageCount(handle),
    async withPage(number, action) {
      const page = api.FPDF_LoadPage(handle, number - 1)
      if (!page) return undefined
      // This also finds the fields that the document's list of them leaves out.
      api.FORM_OnAfterLoadPage(page, form)
      try {
        return await action(new PdfPage(pdfium, page))
      } finally {
        api.FORM_OnBeforeClosePage(page, form)
        api.FPDF_ClosePage(page)
      }
    },
  }
}
