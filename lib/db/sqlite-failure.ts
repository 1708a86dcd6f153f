import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf } from '../core/error.ts'
import { storageFull, storageUnavailable } from './database.ts'

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
}

export function damaged(how: string, cause?: unknown): Error {
  const advice =
    'Restore it from a backup, or move it and its -wal file away to start with no chats.'
  return storageUnavailable(`storage/chats.db is damaged (${how}). ${advice}`, cause)
}

/** What to throw for an error of the driver. A fault in our own statement stays as it is. */
export function explainFailure(error: unknown): unknown {
  const code = codeOf(error) ?? ''
  if (code === 'SQLITE_FULL' || code === 'ENOSPC') return storageFull(error)
  if (error instanceof TypeError || /^SQLITE_(CONSTRAINT|ERROR)/.test(code)) return error
  if (isDamage(error)) return damaged(messageOf(error), error)
  const advice = 'Check that storage/ is writable and has space.'
  return storageUnavailable(`${messageOf(error)}. ${advice}`, error)
}

/**
 * SQLite takes a file of no bytes, or of one, for a new database, and deletes the log beside it.
 * A file that another server has only just made is that short for a moment.
 */
export async function refuseEmptiedFile(file: string): Promise<void> {
  for (let look = 0; look < 20; look++) {
    if ((sizeOf(file) ?? Infinity) > 1) return
    await sleep(100)
  }
  throw damaged('it is empty')
}

function sizeOf(file: string): number | undefined {
  try {
    return statSync(file).size
  } catch {
    // Opening it will say why.
    return undefined
  }
}
