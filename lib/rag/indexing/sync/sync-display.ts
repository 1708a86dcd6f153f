import type { Writable } from 'node:stream'
import { SingleBar } from 'cli-progress'
import { messageOf } from '../../../core/error.ts'
import { withoutSecrets } from '../../../core/log.ts'
import { printable } from '../../../core/printable.ts'
import type { Skipped } from '../../../documents/index.ts'
import type { FileWarning, SyncProgress, SyncReport } from './sync-report.ts'

export interface SyncDisplay {
  onProgress(progress: SyncProgress, file?: string): void
  onWarning(warning: FileWarning): void
  onSkip(skipped: Skipped): void
  onError(error: unknown): void
  /** Says nothing about a sync that failed or found no files. */
  finish(report: SyncReport | undefined): void
}

const logIntervalMs = 5000

/** Shows syncs as a progress bar in a terminal, and as occasional plain lines in a log. */
export function syncDisplay(stream: Writable & { isTTY?: boolean } = process.stderr): SyncDisplay {
  let bar: SingleBar | undefined
  let loggedAt = -Infinity

  const stopBar = (): void => {
    bar?.stop()
    bar = undefined
  }
  const print = (line: string): void => {
    stopBar()
    stream.write(`${printable(withoutSecrets(line))}\n`)
  }

  return {
    onProgress({ done, total, pages }, file) {
      if (done === total) return stopBar()
      const within = pages
        ? printable(`, ${pages.done} of ${pages.total} scanned pages of ${file}`)
        : ''
      if (stream.isTTY) {
        bar ??= startBar(stream, { done, total })
        bar.setTotal(total)
        bar.update(done, { within })
      } else if (performance.now() - loggedAt >= logIntervalMs) {
        loggedAt = performance.now()
        print(`Indexing: ${done} of ${total} files${within}`)
      }
    },
    onSkip: ({ file, code, message }) => print(`Skipped ${file} (${code}): ${message}`),
    onWarning: ({ file, code, message }) => print(`Warning for ${file} (${code}): ${message}`),
    onError: (error) => print(`Indexing failed: ${messageOf(error)}`),
    finish(report) {
      stopBar()
      if (!report) return
      const { indexed, unchanged, removed, skipped } = report
      if (indexed + unchanged + removed + skipped.length > 0) print(summaryOf(report))
    },
  }
}

export function summaryOf({ indexed, unchanged, removed, skipped }: SyncReport): string {
  return `Files: ${indexed} indexed, ${unchanged} unchanged, ${removed} removed, ${skipped.length} skipped.`
}

function startBar(stream: Writable, { done, total }: SyncProgress): SingleBar {
  const format = 'Indexing [{bar}] {value} of {total} files{within}'
  // With `linewrap`, it leaves the terminal's wrapping alone, which a Ctrl-C would not restore.
  const bar = new SingleBar({ stream, format, clearOnComplete: true, linewrap: true })
  bar.start(total, done, { within: '' })
  return bar
}
