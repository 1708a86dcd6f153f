import { type Box, boxAround, transform } from './layout/geometry.ts'
import type { Entry } from './layout/page-content.ts'
import type { PdfPage } from './pdf-page.ts'
import type { Handle } from './pdfium.ts'

/** What lies over a page, and is no part of its content. */
export interface Annotations {
  entries: Entry[]
  links: { box: Box; address: string }[]
  struck: Box[]
  /** Stamps and comments, which belong to no line. */
  remarks: string[]
}

const subtypes = { link: 2, freeText: 3, strikeOut: 12, stamp: 13, popup: 16, widget: 20 }
const fieldTypes = { checkbox: 2, radio: 3, combo: 4, list: 5, text: 6 }
const notShown = 2 | 32
const passwordField = 1 << 13

/** `form` is PDFium's view of the document's fields, which know what they inherit. */
export function annotationsOf(page: PdfPage, document: Handle, form: Handle): Annotations {
  const { pdfium } = page
  const { api, out } = pdfium
  const found: Annotations = { entries: [], links: [], struck: [], remarks: [] }

  const add = (annotation: Handle): void => {
    const subtype = api.FPDFAnnot_GetSubtype(annotation)
    api.FPDFAnnot_GetRect(annotation, out)
    const box = page.box()
    if (subtype === subtypes.link) {
      const action = api.FPDFLink_GetAction(api.FPDFAnnot_GetLink(annotation))
      const address = pdfium.text(
        (...to) => api.FPDFAction_GetURIPath(document, action, ...to),
        'utf8',
      )
      if (!/^(https?:|mailto:|tel:|ftp:|www\.)/i.test(address)) return
      for (const area of areasOf(page, annotation, box)) found.links.push({ box: area, address })
    } else if (subtype === subtypes.widget) {
      found.entries.push({ box, text: valueOf(page, annotation, form) })
    } else if (subtype === subtypes.freeText) {
      const rich = (): string =>
        stringOf(page, annotation, 'RC')
          .replace(/<\/p>|<br\b[^<>]*>/g, '\n')
          .replace(/<[^<>]*>/g, '')
      found.entries.push({ box, text: stringOf(page, annotation, 'Contents') || rich() })
    } else if (subtype !== subtypes.popup) {
      if (subtype === subtypes.strikeOut) found.struck.push(...areasOf(page, annotation, box))
      const isStamp = subtype === subtypes.stamp
      const name = isStamp
        ? /^(?:S[BH])?([A-Z][A-Za-z]+)$/.exec(stringOf(page, annotation, 'Name'))?.[1]
        : ''
      const text = stringOf(page, annotation, 'Contents') || name
      if (text)
        found.remarks.push(`[${isStamp ? 'Stamp' : 'Comment'}: ${text.replace(/\s+/g, ' ')}]`)
    }
  }
  const count = api.FPDFPage_GetAnnotCount(page.handle)
  for (let at = 0; at < count; at += 1) {
    const annotation = api.FPDFPage_GetAnnot(page.handle, at)
    if (annotation && !(api.FPDFAnnot_GetFlags(annotation) & notShown)) add(annotation)
    api.FPDFPage_CloseAnnot(annotation)
  }
  return { ...found, entries: found.entries.filter(({ text }) => text.trim()) }
}

/** One that runs over the end of a line has an area in each line. */
function areasOf({ pdfium, toView }: PdfPage, annotation: Handle, whole: Box): Box[] {
  const length = Math.min(1000, pdfium.api.FPDFAnnot_CountAttachmentPoints(annotation))
  const areas = Array.from({ length }, (_, at) => {
    pdfium.api.FPDFAnnot_GetAttachmentPoints(annotation, at, pdfium.out)
    return boxAround(
      [0, 2, 4, 6].map((x) => transform(toView, pdfium.float(x), pdfium.float(x + 1))),
    )
  })
  return areas.length > 0 ? areas : [whole]
}

function valueOf(page: PdfPage, widget: Handle, form: Handle): string {
  const { pdfium } = page
  const { api } = pdfium
  const type = api.FPDFAnnot_GetFormFieldType(form, widget)
  if (type === fieldTypes.checkbox || type === fieldTypes.radio) {
    const state = stringOf(page, widget, 'AS') || stringOf(page, widget, 'V')
    return state === '' || state === 'Off' ? '☐' : '☒'
  }
  const isChoice = type === fieldTypes.combo || type === fieldTypes.list
  if (!isChoice && type !== fieldTypes.text) return ''
  if (api.FPDFAnnot_GetFormFieldFlags(form, widget) & passwordField) return ''

  // A choice is stored by a code, and shown by its label.
  const length = isChoice ? api.FPDFAnnot_GetOptionCount(form, widget) : 0
  const chosen = Array.from({ length }, (_, at) => at)
    .filter((at) => api.FPDFAnnot_IsOptionSelected(form, widget, at))
    .map((at) =>
      pdfium.text((...to) => api.FPDFAnnot_GetOptionLabel(form, widget, at, ...to), 'utf16le'),
    )
  return (
    chosen.join(', ') ||
    pdfium.text((...to) => api.FPDFAnnot_GetFormFieldValue(form, widget, ...to), 'utf16le')
  )
}

function stringOf({ pdfium }: PdfPage, annotation: Handle, key: string): string {
  return pdfium
    .text((...to) => pdfium.api.FPDFAnnot_GetStringValue(annotation, key, ...to), 'utf16le')
    .trim()
}
