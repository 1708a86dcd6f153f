import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium'
import { isFlowhostError } from '../../../core/error.ts'

/** The address of something in PDFium's memory, or 0 for nothing. */
export type Handle = number

type Fill = (buffer: Handle, length: number) => number

type Callback = (...numbers: number[]) => number

type Api = Omit<WrappedPdfiumModule, 'pdfium'>

/** What the package's types leave out of its Emscripten module. The views change when it grows. */
interface Memory {
  HEAPU8: Uint8Array
  HEAPU32: Uint32Array
  HEAPF32: Float32Array
  HEAPF64: Float64Array
  addFunction(callback: Callback, signature: string): Handle
  removeFunction(address: Handle): void
  wasmExports: { malloc(bytes: number): Handle; free(address: Handle): void } & Record<
    string,
    unknown
  >
}

/**
 * Called for each glyph or point, so without the package's wrappers, which cost more than they do.
 * They take only numbers, and give 1 or 0 for true or false.
 */
const calledMost: (keyof Api)[] = [
  'FPDFText_GetUnicode',
  'FPDFText_IsGenerated',
  'FPDFText_GetTextObject',
  'FPDFText_GetCharOrigin',
  'FPDFText_GetLooseCharBox',
  'FPDFText_HasUnicodeMapError',
  'FPDFText_GetMatrix',
  'FPDFText_GetFontSize',
  'FPDFTextObj_GetFont',
  'FPDFTextObj_GetTextRenderMode',
  'FPDFPage_GetObject',
  'FPDFPageObj_GetType',
  'FPDFPageObj_GetMatrix',
  'FPDFPageObj_GetFillColor',
  'FPDFPath_GetDrawMode',
  'FPDFPath_CountSegments',
  'FPDFPath_GetPathSegment',
  'FPDFPathSegment_GetType',
  'FPDFPathSegment_GetPoint',
]
/** Enough for a matrix, the largest thing of a fixed size that PDFium hands back. */
const scratchBytes = 64
/** A larger engine is dropped after its file, since WebAssembly never gives memory back. */
const mostKeptBytes = 256 * 1024 * 1024

/** Chrome's PDF engine, as WebAssembly. Its C functions hand results back through memory. */
export class Pdfium {
  static #kept: Pdfium | undefined
  readonly api: Api
  /** Where a function may write its result, for `float` and its like to read. */
  readonly out: Handle
  readonly #memory: Memory

  private constructor(module: WrappedPdfiumModule) {
    const compiled = module.pdfium as unknown as Memory
    this.api = {
      ...module,
      ...Object.fromEntries(calledMost.map((name) => [name, compiled.wasmExports[name]])),
    }
    this.#memory = compiled
    this.out = this.allocate(scratchBytes)
    module.PDFiumExt_Init()
  }

  /** Lends an engine to `action` alone. One that has crashed is not lent again. */
  static async lend<T>(action: (pdfium: Pdfium) => Promise<T>): Promise<T> {
    const kept = Pdfium.#kept
    Pdfium.#kept = undefined
    const pdfium = kept ?? new Pdfium(await init({ wasmBinary: binary() }))
    let isSound = true
    try {
      return await action(pdfium)
    } catch (error) {
      isSound = isFlowhostError(error)
      throw error
    } finally {
      if (isSound && pdfium.#memory.HEAPU8.length <= mostKeptBytes) Pdfium.#kept = pdfium
    }
  }

  allocate(length: number): Handle {
    const address = this.#memory.wasmExports.malloc(length)
    if (!address) throw new RangeError('Memory allocation failed.')
    return address
  }

  free(address: Handle): void {
    this.#memory.wasmExports.free(address)
  }

  /** Makes a function that PDFium can call. It must not throw. */
  addCallback(callback: Callback): Handle {
    return this.#memory.addFunction(callback, 'i'.repeat(1 + callback.length))
  }

  removeCallback(address: Handle): void {
    this.#memory.removeFunction(address)
  }

  /** A view that is good until the next call to PDFium. */
  bytes(address: Handle, length: number): Buffer {
    return Buffer.from(this.#memory.HEAPU8.buffer, address >>> 0, length)
  }

  float(index: number): number {
    return this.#memory.HEAPF32[(this.out >>> 2) + index] ?? 0
  }

  double(index: number): number {
    return this.#memory.HEAPF64[(this.out >>> 3) + index] ?? 0
  }

  integer(index: number): number {
    return this.#memory.HEAPU32[(this.out >>> 2) + index] ?? 0
  }

  /** Calls a function that fills a buffer, and says how long that must be. `read` must not keep it. */
  withFilled<T>(fill: Fill, read: (bytes: Buffer) => T): T {
    const length = fill(0, 0)
    if (length <= 0) return read(Buffer.alloc(0))
    const buffer = this.allocate(length)
    fill(buffer, length)
    const result = read(this.bytes(buffer, length))
    this.free(buffer)
    return result
  }

  filled(fill: Fill): Buffer {
    return this.withFilled(fill, (bytes) => Buffer.from(bytes))
  }

  text(fill: Fill, encoding: 'utf8' | 'utf16le'): string {
    return this.withFilled(fill, (bytes) => bytes.toString(encoding)).replace(/\0$/, '')
  }
}

function binary(): ArrayBuffer {
  const path = createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm')
  return new Uint8Array(readFileSync(path)).buffer
}
