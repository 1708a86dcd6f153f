import {
  getDocument,
  GlobalWorkerOptions,
  type PDFDocumentProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs'
import type { SourceNode } from '@/lib/protocol/parts.ts'
import { withBasePath } from '../../api.ts'
import { locatePassage } from '../find-passage.ts'

// The bundler copies the files that these URLs can name into the build, so none comes from a CDN.
GlobalWorkerOptions.workerSrc = new URL(
  'pdfjs-dist/legacy/build/pdf.worker.min.mjs',
  import.meta.url,
).href

function assetUrl(fileName: string): URL {
  const [name, extension] = fileName.split('.')
  switch (extension) {
    case 'bcmap':
      return new URL(`pdfjs-dist/cmaps/${name}.bcmap`, import.meta.url)
    case 'wasm':
      return new URL(`pdfjs-dist/wasm/${name}.wasm`, import.meta.url)
    case 'pfb':
      return new URL(`pdfjs-dist/standard_fonts/${name}.pfb`, import.meta.url)
    default:
      return new URL(`pdfjs-dist/standard_fonts/${name}.ttf`, import.meta.url)
  }
}

/** Gives pdf.js its character maps, fonts and image decoders. */
class BundledAssets {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const response = await fetch(assetUrl(filename).href)
    if (!response.ok) throw new Error(`${filename} could not be loaded.`)
    return new Uint8Array(await response.arrayBuffer())
  }
}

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
    BinaryDataFactory: BundledAssets,
    useWorkerFetch: false,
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
