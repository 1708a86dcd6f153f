import { constants } from 'node:buffer'
import type { ZlibOptions } from 'node:zlib'
import { codeOf } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import { adminAdvice } from '../admin-advice.ts'
import { skip } from '../skipped.ts'

/** Counts the bytes that come out of one file, however deep in its attachments they lie. */
export class Unpacking {
  readonly #limit: number
  #spent = 0

  constructor(limit: number) {
    this.#limit = limit
  }

  /** Throws if this many more bytes would pass the limit. */
  expect(bytes: number): void {
    if (this.#spent + bytes <= this.#limit) return
    throw skip(
      'too-large',
      `The file unpacks to over ${formatBytes(this.#limit)}. Split it. ${adminAdvice('raise unpackedBytes.')}`,
    )
  }

  spend(bytes: number): void {
    this.expect(bytes)
    this.#spent += bytes
  }

  /** Stops at the limit, since the size that a file declares can lie. */
  inflate(packed: Buffer, inflate: (packed: Buffer, options: ZlibOptions) => Buffer): Buffer {
    const left = this.#limit - this.#spent
    const maxOutputLength = Math.max(1, Math.min(Math.floor(left), constants.MAX_LENGTH))
    try {
      const bytes = inflate(packed, { maxOutputLength, chunkSize: 64 * 1024 })
      this.spend(bytes.length)
      return bytes
    } catch (error) {
      if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') throw error
      // The work was done, so a hundred such attachments must not each get the same allowance.
      this.#spent = this.#limit
      this.expect(1)
      throw error
    }
  }
}
