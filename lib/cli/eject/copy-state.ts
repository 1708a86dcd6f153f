import { existsSync } from 'node:fs'
import { chmod, cp, open, readdir, realpath, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { codeOf } from '../../core/error.ts'
import { Sqlite } from '../../core/sqlite.ts'

const sqliteHeader = 'SQLite format 3\0'
const sqliteSidecar = /-(wal|shm|journal)$/

/** Copies a project's documents, generated files, stored state and `.env` files. */
export async function copyState(root: string, target: string): Promise<void> {
  // Storage comes first, so that every file which a stored chat names is there to be copied.
  if (existsSync(join(root, 'storage'))) {
    await copyStorage(join(root, 'storage'), join(target, 'storage'))
    releaseRuns(join(target, 'storage', 'chats.db'))
  }
  for (const name of ['data', 'output'].filter((name) => existsSync(join(root, name)))) {
    await copyFolder(join(root, name), join(target, name))
  }
  for (const name of await readdir(root)) {
    if (!/^\.env($|\.)/.test(name) || !(await stat(join(root, name))).isFile()) continue
    await cp(join(root, name), join(target, name), { dereference: true })
  }
}

/** Links inside it keep pointing at what they did. */
async function copyFolder(
  from: string,
  to: string,
  filter?: (from: string, to: string) => Promise<boolean>,
): Promise<void> {
  await cp(await realpath(from), to, { recursive: true, preserveTimestamps: true, filter })
}

/** A database that is being written cannot be copied as a file, so SQLite is asked for a copy. */
function copyStorage(from: string, to: string): Promise<void> {
  return copyFolder(from, to, async (source, destination) => {
    const isSidecar = sqliteSidecar.test(source) && existsSync(source.replace(sqliteSidecar, ''))
    if (isSidecar || ['sync.lock', 'files.json.new'].includes(basename(source))) return false
    if (!(await isDatabase(source))) return true
    withDatabase(source, (database) => database.run('VACUUM INTO ?', [destination]))
    await chmod(destination, (await stat(source)).mode)
    return false
  })
}

async function isDatabase(path: string): Promise<boolean> {
  try {
    const file = await open(path)
    const { buffer } = await file
      .read(Buffer.alloc(sqliteHeader.length))
      .finally(() => file.close())
    return buffer.toString('latin1') === sqliteHeader
  } catch (error) {
    if (['EISDIR', 'ENOENT'].includes(codeOf(error) ?? '')) return false
    throw error
  }
}

/** The server that holds a live run will never write to the copy, whose own must take it over. */
function releaseRuns(file: string): void {
  if (!existsSync(file)) return
  withDatabase(file, (database) => {
    const hasLeases = database.get(`SELECT 1 FROM sqlite_master WHERE name = 'flowhost_instances'`)
    if (hasLeases) database.run('DELETE FROM flowhost_instances')
  })
}

function withDatabase(file: string, action: (database: Sqlite) => void): void {
  const database = new Sqlite(file)
  try {
    action(database)
  } finally {
    database.close()
  }
}
