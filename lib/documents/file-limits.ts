import { FlowhostError } from '../core/error.ts'
import { formatBytes } from '../core/format-bytes.ts'
import { globalSlot } from '../core/global-slot.ts'
import { skip } from './skipped.ts'

/** What reading one file may cost. */
export interface FileLimits {
  /** The size of the file. Default: 200 MB. */
  fileBytes: number
  /** The size of everything inside a zip-based file. Default: 500 MB. */
  unpackedBytes: number
  /** Default: three minutes. */
  parseTimeMs: number
  /** The parser's heap, and again its buffers. Default: 2 GB. */
  parseMemoryBytes: number
}

export const megabyte = 1024 * 1024

const processLimits = globalSlot<FileLimits>('file-limits', () => ({
  fileBytes: 200 * megabyte,
  unpackedBytes: 500 * megabyte,
  parseTimeMs: 180_000,
  parseMemoryBytes: 2048 * megabyte,
}))

/** Changes the limits for every file that this process reads from now on. */
export function setFileLimits(overrides: Partial<FileLimits>): void {
  Object.assign(processLimits, fileLimits(overrides))
}

export function fileLimits(overrides: Partial<FileLimits> = {}): FileLimits {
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
  return { ...processLimits, ...Object.fromEntries(given) }
}

export function checkFileSize(size: number, { fileBytes }: FileLimits): void {
  if (size <= fileBytes) return
  const [actual, limit] = [size, fileBytes].map(formatBytes)
  throw skip(
    'too-large',
    `The file is ${actual}, over the limit of ${limit}. Split it, or raise fileBytes.`,
  )
}
