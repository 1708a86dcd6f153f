import type { FileLimits } from './file-limits.ts'

/** What a reader is given besides the file. */
export interface Reading {
  limits: FileLimits
  /** Reports something that is left out of a file that is otherwise read. */
  warn(warning: { code: string; message: string }): void
  progress(done: number, total: number): void
}
