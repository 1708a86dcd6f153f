import { FlowhostError } from '../core/error.ts'
import { formatBytes } from '../core/format-bytes.ts'
import { currentScope } from '../core/scope.ts'
import { adminAdvice } from './admin-advice.ts'
import { skip } from './skipped.ts'

/** What reading one file may cost. */
export interface FileLimits {
  /** The size of the file. Default: 200 MB. */
  fileBytes: number
  /** The size of everything inside a zip-based file. Default: 500 MB. */
  unpackedBytes: number
  /** With OCR, the time for each page. Default: three minutes. */
  parseTimeMs: number
  /** The parser's heap. With its buffers, it may take twice this. Default: 2 GB. */
  parseMemoryBytes: number
  /** How many pages of one file are read by OCR. The rest are reported. Default: 2,000. */
  ocrPages?: number
}

declare module '../core/scope.ts' {
  interface AppScope {
    /** Laid over what `setFileLimits` set. */
    readonly fileLimits?: Partial<FileLimits>
  }
}

export const megabyte = 1024 * 1024

const processLimits: Required<FileLimits> = {
  fileBytes: 200 * megabyte,
  unpackedBytes: 500 * megabyte,
  parseTimeMs: 180_000,
  parseMemoryBytes: 2048 * megabyte,
  ocrPages: 2000,
}

/** Changes the limits for every file that this process reads from now on. */
export function setFileLimits(overrides: Partial<FileLimits>): void {
  Object.assign(processLimits, checked(overrides))
}

/** The process's limits, then the application's, then `overrides`. */
export function fileLimits(overrides: Partial<FileLimits> = {}): Required<FileLimits> {
  return { ...processLimits, ...checked(currentScope().app?.fileLimits), ...checked(overrides) }
}

function checked(overrides: Partial<FileLimits> = {}): Partial<FileLimits> {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined)
  for (const [name, value] of given) {
    if (!Object.hasOwn(processLimits, name)) {
      const known = Object.keys(processLimits).join(', ')
      throw new FlowhostError('invalid_option', `"${name}" is not a file limit. Use ${known}.`)
    }
    if (typeof value !== 'number' || !(value > 0)) {
      throw new FlowhostError('invalid_option', `The limit ${name} must be a number above 0.`)
    }
  }
  return Object.fromEntries(given)
}

export function checkFileSize(size: number, { fileBytes }: FileLimits): void {
  if (size <= fileBytes) return
  const [actual, limit] = [size, fileBytes].map(formatBytes)
  throw skip(
    'too-large',
    `The file is ${actual}, over the limit of ${limit}. Split it. ${adminAdvice('raise fileBytes.')}`,
  )
}
