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
    for (let done = 0; done < bytes.length;) {
      const read = readSync(this.#descriptor, bytes, done, bytes.length - done, start + done)
      if (read === 0) throw skip('unreadable', 'The file changed while it was being read.')
      done += read
    }
    return bytes
  }

  close(): void {
    closeSync(this.#descriptor)
  }
}
