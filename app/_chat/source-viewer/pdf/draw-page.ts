import { type PDFPageProxy, TextLayer } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { findPassage, splitByRanges } from '../find-passage.ts'

/** Phones refuse a larger canvas. */
const mostPixels = 2 ** 24

interface DrawOptions {
  /** In CSS pixels. */
  width: number
  /** The text to mark, if it is on the page. */
  passage: string
  signal: AbortSignal
}

/** Replaces what `sheet` holds with a picture of the page, under its selectable text. */
export async function drawPage(
  page: PDFPageProxy,
  sheet: HTMLElement,
  { width, passage, signal }: DrawOptions,
): Promise<void> {
  signal.throwIfAborted()
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width })
  const density = Math.min(devicePixelRatio, Math.sqrt(mostPixels / (width * viewport.height)))
  const canvas = document.createElement('canvas')
  canvas.width = Math.floor(width * density)
  canvas.height = Math.floor(viewport.height * density)

  const container = document.createElement('div')
  const layer = new TextLayer({ textContentSource: page.streamTextContent(), container, viewport })
  const painting = page.render({ canvas, viewport, transform: [density, 0, 0, density, 0, 0] })
  signal.addEventListener('abort', () => painting.cancel())
  await Promise.all([painting.promise, layer.render()])
  signal.throwIfAborted()

  markPassage(layer, passage)
  sheet.style.setProperty('--total-scale-factor', String(viewport.scale * viewport.userUnit))
  sheet.style.width = `${width}px`
  sheet.style.height = `${viewport.height}px`
  sheet.replaceChildren(canvas, container)
}

function markPassage({ textDivs, textContentItemsStr: texts }: TextLayer, passage: string): void {
  const ranges = findPassage(texts.join('\n'), passage)
  let offset = 0
  for (const [index, text] of texts.entries()) {
    const pieces = splitByRanges(text, offset, ranges)
    offset += text.length + 1
    if (!pieces.some(({ marked }) => marked)) continue
    textDivs[index]?.replaceChildren(
      ...pieces.map(({ text, marked }) =>
        marked ? Object.assign(document.createElement('mark'), { textContent: text }) : text,
      ),
    )
  }
}
