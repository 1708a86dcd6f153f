import { existsSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { codeOf } from './error.ts'
import { Sqlite } from './sqlite.ts'

const header = 'SQLite format 3\0'
const sidecars = ['-wal', '-shm', '-journal']

export async function isSqliteFile(path: string): Promise<boolean> {
  try {
    const file = await open(path)
    const { buffer } = await file.read(Buffer.alloc(header.length)).finally(() => file.close())
    return buffer.toString('latin1') === header
  } catch (error) {
    if (['EISDIR', 'ENOENT'].includes(codeOf(error) ?? '')) return false
    throw error
  }
}

/** Whether it is one of the files that SQLite keeps beside a database. */
export function isSqliteSidecar(path: string): boolean {
  return sidecars.some(
    (suffix) => path.endsWith(suffix) && existsSync(path.slice(0, -suffix.length)),
  )
}

/** Writes one moment of a database to a new file, while others go on writing to it. */
export function copySqlite(file: string, target: string): void {
  const source = new Sqlite(file)
  try {
    source.run('VACUUM INTO ?', [target])
  } finally {
    source.close()
  }
}

/** A log that was left behind would be taken for that of the next file with this name. */
export async function removeSqlite(file: string): Promise<void> {
  for (const suffix of [...sidecars, '']) await rm(file + suffix, { force: true })
}
