import { isFlowhostError, messageOf } from '../../../core/error.ts'
import { withoutSecrets } from '../../../core/log.ts'
import type { Skipped } from '../../../documents/index.ts'

/** What is missing from a file that is otherwise indexed, such as a page that could not be read. */
export type FileWarning = Skipped

/** What a sync did, in files. */
export interface SyncReport {
  indexed: number
  unchanged: number
  removed: number
  skipped: Skipped[]
  /** Absent if there are none. */
  warnings?: FileWarning[]
}

/** Counts the files that are new or changed. It names none, so anyone may be shown it. */
export interface SyncProgress {
  done: number
  total: number
  /** Within the file that is being read, if it has scanned pages. */
  pages?: { done: number; total: number }
}

export interface SyncListeners {
  /** `file` is the one whose pages are counted. */
  onProgress?: (progress: SyncProgress, file?: string) => void
  onSkip?: (skipped: Skipped) => void
  onWarning?: (warning: FileWarning) => void
}

/** The code of a file that was read, but that the embedding model or the store refused. */
export const notIndexed = 'not-indexed'

export function refusalOf(error: unknown): Omit<Skipped, 'file'> {
  const cause = isFlowhostError(error)
    ? error.message
    : withoutSecrets(messageOf(error)).slice(0, 300)
  return { code: notIndexed, message: `It was read, but could not be indexed: ${cause}` }
}

/** Gathers a report, and tells the listeners as it grows. */
export class Tally {
  readonly report: SyncReport = { indexed: 0, unchanged: 0, removed: 0, skipped: [] }
  readonly #listeners: SyncListeners

  constructor(listeners: SyncListeners) {
    this.#listeners = listeners
  }

  skip(skipped: Skipped): void {
    this.report.skipped.push(skipped)
    this.#listeners.onSkip?.(skipped)
  }

  warn(file: string, warnings: readonly Omit<FileWarning, 'file'>[] = []): void {
    for (const { code, message } of warnings) {
      this.report.warnings ??= []
      this.report.warnings.push({ file, code, message })
      this.#listeners.onWarning?.({ file, code, message })
    }
  }
}
