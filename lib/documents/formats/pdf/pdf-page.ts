import type { Picture } from '../../ocr/picture.ts'
import { type Box, type Matrix, transformBox } from './layout/geometry.ts'
import type { Handle, Pdfium } from './pdfium.ts'

const greyBitmap = 1
const opaqueWhite = 0xffffffff

/** An open page. `toView` takes PDF's coordinates to those of the page as it is shown. */
export class PdfPage {
  readonly pdfium: Pdfium
  readonly handle: Handle
  readonly width: number
  readonly height: number
  readonly toView: Matrix

  constructor(pdfium: Pdfium, handle: Handle) {
    const { api, out } = pdfium
    this.pdfium = pdfium
    this.handle = handle
    this.width = api.FPDF_GetPageWidthF(handle)
    this.height = api.FPDF_GetPageHeightF(handle)
    api.FPDF_GetPageBoundingBox(handle, out)
    const { left, top, right, bottom } = this.#rectangle()
    const byRotation: Matrix[] = [
      [1, 0, 0, -1, -left, top],
      [0, 1, 1, 0, -bottom, -left],
      [-1, 0, 0, 1, right, -bottom],
      [0, -1, -1, 0, top, right],
    ]
    this.toView = byRotation[api.FPDFPage_GetRotation(handle)] ?? [1, 0, 0, -1, -left, top]
  }

  /** The rectangle that PDFium wrote last, as it is shown. */
  box(matrix = this.toView): Box {
    return transformBox(matrix, this.#rectangle())
  }

  /** The matrix that PDFium wrote last. */
  matrix(): Matrix {
    const at = (index: number): number => this.pdfium.float(index)
    return [at(0), at(1), at(2), at(3), at(4), at(5)]
  }

  /** Draws the page, or an area of it, without annotations and with `scale` pixels to a point. */
  render(scale: number, area?: Box): Picture {
    const { pdfium, handle } = this
    const { api } = pdfium
    const inPixels = (points: number): number => Math.round(points * scale)
    const { left = 0, top = 0, right = this.width, bottom = this.height } = area ?? {}
    const width = Math.max(1, inPixels(right - left))
    const height = Math.max(1, inPixels(bottom - top))
    const buffer = pdfium.allocate(width * height)
    const bitmap = api.FPDFBitmap_CreateEx(width, height, greyBitmap, buffer, width)
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, opaqueWhite)
    const [across, down] = [inPixels(this.width), inPixels(this.height)]
    api.FPDF_RenderPageBitmap(bitmap, handle, -inPixels(left), -inPixels(top), across, down, 0, 0)
    const pixels = Uint8Array.from(pdfium.bytes(buffer, width * height))
    api.FPDFBitmap_Destroy(bitmap)
    pdfium.free(buffer)
    return { pixels, width, height }
  }

  #rectangle(): Box {
    const { pdfium } = this
    return {
      left: pdfium.float(0),
      top: pdfium.float(1),
      right: pdfium.float(2),
      bottom: pdfium.float(3),
    }
  }
}
