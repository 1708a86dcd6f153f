import { randomUUID } from 'node:crypto'
import { lstatSync, renameSync } from 'node:fs'
import { lstat, mkdir, realpath, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import { codeOf, FlowhostError } from '../../core/error.ts'
import { projectPath } from '../../core/project-folders.ts'
import { isHidden, listFiles } from '../../documents/list-files.ts'
import { currentGate } from './access.ts'

const reasons: Record<string, [code: string, message: string]> = {
  EISDIR: ['path_taken', 'A folder has that name.'],
  ENOTDIR: ['path_taken', 'A file has the name of one of its folders.'],
  EEXIST: ['path_taken', 'A file has the name of one of its folders.'],
  ENAMETOOLONG: ['invalid_name', 'That name is too long.'],
  ENOSPC: ['storage_full', 'The disk that holds data/ is full.'],
  EACCES: ['data_read_only', 'The server may not write in data/.'],
  EROFS: ['data_read_only', 'data/ is on a read-only disk.'],
}

/** Adds or replaces a file in `data/`, whole or not at all. */
export async function writeDocument(
  path: string,
  content: AsyncIterable<Uint8Array>,
  { replace = true } = {},
): Promise<void> {
  const file = await placeOf(path)
  // Hidden, so no sync reads half of it, and beside the file, since a folder may be another disk.
  const partial = join(/* turbopackIgnore: true */ dirname(file), `.${randomUUID()}.partial`)
  try {
    await mkdir(dirname(file), { recursive: true })
    await writeFile(partial, content, { flush: true })
    const { size } = await lstat(partial)
    if (size === 0) throw new FlowhostError('empty_file', 'The file is empty.')
    // In one turn, so that no other upload comes between the look and the move.
    if (!replace && lstatSync(file, { throwIfNoEntry: false })?.isFile()) {
      throw new FlowhostError('file_exists', 'A file has that name already.')
    }
    renameSync(partial, file)
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {})
    await removeEmptyFolders(file)
    throw explained(error)
  }
}

/** Removes a file or a folder from `data/`, and the folders that this leaves empty. */
export async function removeDocument(path: string): Promise<void> {
  const file = await placeOf(path.replace(/\/$/, ''))
  const stats = await lstat(file).catch(() => undefined)
  if (!stats) throw new FlowhostError('not_found', 'There is no such file in data/.')
  if (stats.isDirectory()) await refuseUnseenLoss(file)
  await rm(file, { recursive: true, force: true }).catch((error: unknown) => {
    throw explained(error)
  })
  await removeEmptyFolders(file)
}

/** Someone who is shown a part of a folder would take that for all of it. */
async function refuseUnseenLoss(folder: string): Promise<void> {
  const gate = currentGate()
  const files = await listFiles(folder)
  const closed = files.filter(({ path }) => !gate.admits(path))
  if (closed.length === 0 || !gate.admits(folder)) return
  const message = 'This folder also holds files that you cannot see. Remove the others one by one.'
  throw new FlowhostError('holds_closed_files', message)
}

async function removeEmptyFolders(file: string): Promise<void> {
  try {
    const data = projectPath('data')
    for (let folder = dirname(file); folder !== data; folder = dirname(folder)) await rmdir(folder)
  } catch {
    // This one holds something else.
  }
}

/** Throws unless `path` is a plain name inside `data/`, with no link that leads out of it. */
async function placeOf(path: string): Promise<string> {
  const names = path.split('/')
  if (names.some((name) => !name.trim() || isHidden(name) || /[\\\p{Cc}]/u.test(name))) {
    const message =
      'Name a file by its path below data/. No part of it may be empty, hold a backslash, or be a hidden name such as .git or Thumbs.db.'
    throw new FlowhostError('invalid_name', message)
  }
  const data = await realpath(projectPath('data')).catch(() => undefined)
  for (let depth = 1; data && depth < names.length; depth++) {
    const folder = await realpath(
      join(/* turbopackIgnore: true */ data, ...names.slice(0, depth)),
    ).catch(() => data)
    if (folder === data || folder.startsWith(data + sep)) continue
    throw new FlowhostError('invalid_name', 'That path leads out of data/, through a link.')
  }
  return projectPath('data', ...names)
}

function explained(error: unknown): unknown {
  const reason = reasons[codeOf(error) ?? '']
  return reason ? new FlowhostError(...reason, { cause: error }) : error
}
