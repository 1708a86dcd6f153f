import type { FileLimits } from './file-limits.ts'

/** Something that is left out of a file that is otherwise read. */
export interface ReadWarning {
  code: string
  message: string
}

/** How many of a file's scanned pages have been read. */
export interface ReadProgress {
  done: number
  total: number
}

/** What a reader is given besides the file. */
export interface Reading {
  limits: FileLimits
  warn(warning: ReadWarning): void
  progress(done: number, total: number): void
}
