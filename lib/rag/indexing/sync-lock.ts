import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '../../core/error.ts'
import { currentScope } from '../../core/scope.ts'
import { Sqlite } from '../../core/sqlite.ts'

/**
 * Runs one sync at a time on this machine. The lock is an open SQLite transaction, because the
 * system releases that when its process dies, however it dies.
 */
export async function withSyncLock<T>(
  stateFolder: string,
  action: () => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const lock = new Sqlite(join(/* turbopackIgnore: true */ stateFolder, 'sync.lock'))
  try {
    lock.exec('PRAGMA busy_timeout = 0')
    for (let attempt = 0; !tryToLock(lock); attempt++) {
      if (attempt === 0) onWait?.()
      await sleep(100, undefined, { signal: currentScope().signal })
    }
    return await action()
  } finally {
    lock.rollBack()
    lock.close()
  }
}

function tryToLock(lock: Sqlite): boolean {
  try {
    lock.exec('BEGIN IMMEDIATE')
    return true
  } catch (error) {
    if (codeOf(error)?.startsWith('SQLITE_BUSY')) return false
    throw error
  }
}
