import { type Bytes, sliceBytes } from '../../bytes.ts'
import type { Handle, Pdfium } from './pdfium.ts'

/** Lets PDFium read the ranges that it needs, through an `FPDF_FILEACCESS`, for the time of `action`. */
export async function withFileAccess<T>(
  pdfium: Pdfium,
  bytes: Bytes,
  action: (access: Handle) => Promise<T>,
): Promise<T> {
  const copy = copierOf(bytes)
  const failures: unknown[] = []
  const callback = pdfium.addCallback((_context, start, buffer, length) => {
    try {
      return Number(copy(start >>> 0, pdfium.bytes(buffer, length)))
    } catch (error) {
      failures.push(error)
      return 0
    }
  })
  const fields = Uint32Array.of(bytes.length, callback, 0)
  const access = pdfium.allocate(fields.byteLength)
  pdfium.bytes(access, fields.byteLength).set(new Uint8Array(fields.buffer))

  return action(access).finally(() => {
    pdfium.free(access)
    pdfium.removeCallback(callback)
    // PDFium takes what it could not read for damage, or for an empty page.
    if (failures.length > 0) throw failures[0]
  })
}

/** Fills `target` from `start` on, if the bytes reach that far. PDFium mostly asks for 512 at a time. */
function copierOf(bytes: Bytes): (start: number, target: Buffer) => boolean {
  const slice = Buffer.alloc(sliceBytes)
  let sliceStart = -1
  return (start, target) => {
    if (start + target.length > bytes.length) return false
    for (let done = 0; done < target.length;) {
      const within = (start + done) % sliceBytes
      const wanted = start + done - within
      if (wanted !== sliceStart) bytes.copy(slice, 0, wanted)
      sliceStart = wanted
      done += slice.copy(target, done, within)
    }
    return true
  }
}
