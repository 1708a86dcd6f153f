import { closeSync, openSync, readSync, statSync } from 'node:fs'
import type { Bytes } from './bytes.ts'
import { checkFileSize, type FileLimits } from './file-limits.ts'
import { skip } from './skipped.ts'

/** A file that is read only as far as it is asked for. It blocks. Always `close` it. */
export class DiskFile implements Bytes {
  readonly length: number
  readonly #descriptor: number

  constructor(path: string, limits: FileLimits) {
    const stats = statSync(path)
    // Opening a pipe would block in a system call, where the worker cannot be stopped.
    if (!stats.isFile()) throw skip('unreadable', 'It is not a regular file.')
    checkFileSize(stats.size, limits)
    this.length = stats.size
    this.#descriptor = openSync(path, 'r')
  }

  subarray(start = 0, end = this.length): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, this.length) - start))
    this.copy(bytes, 0, start)
    return bytes
  }

  copy(target: Uint8Array, targetStart: number, start: number): number {
    const length = Math.max(0, Math.min(target.length - targetStart, this.length - start))
    for (let done = 0; done < length;) {
      const read = readSync(
        this.#descriptor,
        target,
        targetStart + done,
        length - done,
        start + done,
      )
      if (read === 0) throw skip('unreadable', 'The file changed while it was being read.')
      done += read
    }
    return length
  }

  close(): void {
    closeSync(this.#descriptor)
  }
}
