import { existsSync } from 'node:fs'
import { chmod, cp, readdir, realpath, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { copySqlite, isSqliteFile, isSqliteSidecar } from '../../core/sqlite-files.ts'
import { Sqlite } from '../../core/sqlite.ts'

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
    if (isSqliteSidecar(source) || ['sync.lock', 'files.json.new'].includes(basename(source)))
      return false
    if (!(await isSqliteFile(source))) return true
    copySqlite(source, destination)
    await chmod(destination, (await stat(source)).mode)
    return false
  })
}

/** The server that holds a live run will never write to the copy, whose own must take it over. */
function releaseRuns(file: string): void {
  if (!existsSync(file)) return
  const database = new Sqlite(file)
  try {
    const hasLeases = database.get(`SELECT 1 FROM sqlite_master WHERE name = 'flowhost_instances'`)
    if (hasLeases) database.run('DELETE FROM flowhost_instances')
  } finally {
    database.close()
  }
}
