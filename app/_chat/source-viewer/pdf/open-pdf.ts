import {
  getDocument,
  GlobalWorkerOptions,
  type PDFDocumentProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { withBasePath } from '../../api.ts'
import { locatePassage } from '../find-passage.ts'

// The bundler copies the worker into the build, whose addresses may lack the base path.
const worker = new URL('pdfjs-dist/legacy/build/pdf.worker.min.mjs', import.meta.url).href
GlobalWorkerOptions.workerSrc = withBasePath(worker.slice(worker.indexOf('/_next/')))

const assets = (folder: string): string => location.origin + withBasePath(`/pdfjs/${folder}/`)

export interface OpenPdf {
  pdf: PDFDocumentProxy
  /** From 1. */
  citedPage: number
  found: boolean
}

/** How many pages are searched when the passage is not where its metadata says. */
const searchedPages = 100

export async function openPdf(source: SourceNode, signal: AbortSignal): Promise<OpenPdf> {
  const loading = getDocument({
    url: withBasePath(source.url),
    cMapUrl: assets('cmaps'),
    iccUrl: assets('iccs'),
    standardFontDataUrl: assets('standard_fonts'),
    wasmUrl: assets('wasm'),
    isEvalSupported: false,
    // Together these fetch only the ranges that a page needs.
    disableAutoFetch: true,
    disableStream: true,
  })
  signal.addEventListener('abort', () => void loading.destroy())
  const pdf = await loading.promise

  return { pdf, ...(await findPage(pdf, source)) }
}

/** The page that the source names, if the passage is on it. Otherwise the one that fits best. */
async function findPage(pdf: PDFDocumentProxy, source: SourceNode): Promise<Omit<OpenPdf, 'pdf'>> {
  const stated = Math.trunc(Number(source.metadata.page_number)) || 0
  const nearestFirst = Array.from({ length: pdf.numPages }, (_, index) => index + 1).sort(
    (a, b) => Math.abs(a - stated) - Math.abs(b - stated),
  )
  let best = { number: nearestFirst[0] ?? 1, share: 0 }
  for (const number of source.text ? nearestFirst.slice(0, searchedPages) : []) {
    const { items } = await (await pdf.getPage(number)).getTextContent()
    const text = items.map((item) => ('str' in item ? item.str : '')).join('\n')
    const share = locatePassage(text, source.text)?.share ?? 0
    if (share > best.share) best = { number, share }
    if (share === 1 || (share > 0 && number === stated)) break
  }
  return { citedPage: best.number, found: best.share > 0 }
}
