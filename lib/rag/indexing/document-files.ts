import { randomUUID } from 'node:crypto'
import { lstat, mkdir, realpath, rename, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import { codeOf, FlowhostError } from '../../core/error.ts'
import { projectPath } from '../../core/project-folders.ts'

const reasons: Record<string, [code: string, message: string]> = {
  EISDIR: ['path_taken', 'A folder has that name.'],
  ENOTDIR: ['path_taken', 'A file has the name of one of its folders.'],
  EEXIST: ['path_taken', 'A file has the name of one of its folders.'],
  ENAMETOOLONG: ['invalid_name', 'That name is too long.'],
  ENOSPC: ['storage_full', 'The disk that holds data/ is full.'],
  EACCES: ['data_read_only', 'The server may not write in data/.'],
  EROFS: ['data_read_only', 'data/ is on a read-only disk.'],
}

/** Adds or replaces a file in `data/`, whole or not at all. Gives its path below `data/`. */
export async function writeDocument(
  path: string,
  content: AsyncIterable<Uint8Array>,
): Promise<string> {
  // It is hidden, so no sync reads half of it.
  const partial = projectPath('data', `.${randomUUID()}.partial`)
  try {
    const file = await placeOf(path)
    await mkdir(projectPath('data'), { recursive: true })
    await writeFile(partial, content, { flush: true })
    if ((await lstat(partial)).size === 0)
      throw new FlowhostError('empty_file', 'The file is empty.')
    await mkdir(dirname(file), { recursive: true })
    await rename(partial, file)
    return path
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {})
    throw explained(error)
  }
}

/** Removes a file or a folder from `data/`, and the folders that this leaves empty. */
export async function removeDocument(path: string): Promise<void> {
  const file = await placeOf(path.replace(/\/$/, ''))
  await rm(file, { recursive: true }).catch((error: unknown) => {
    const isMissing = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'
    throw isMissing
      ? new FlowhostError('not_found', 'There is no such file in data/.')
      : explained(error)
  })
  for (let folder = dirname(file); folder !== projectPath('data'); folder = dirname(folder)) {
    if (
      await rmdir(folder).then(
        () => false,
        () => true,
      )
    )
      break
  }
}

/** Throws unless `path` is a plain name inside `data/`, with no link that leads out of it. */
async function placeOf(path: string): Promise<string> {
  const names = path.split('/')
  if (names.some((name) => !name.trim() || /^\.|[\\\p{Cc}]/u.test(name))) {
    const message =
      'Name a file by its path below data/. No part of it may be empty, start with a dot or hold a backslash.'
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
