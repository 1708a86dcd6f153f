import { stat } from 'node:fs/promises'
import { basename, isAbsolute, posix, relative, resolve, sep } from 'node:path'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { fileUrl, projectPath, projectRoot } from '../../core/project-folders.ts'
import { currentScope } from '../../core/scope.ts'
import type { Metadata } from '../../documents/document.ts'
import { holdsTables } from '../../documents/format-of.ts'
import { listFiles } from '../../documents/list-files.ts'
import { currentGate } from '../indexing/access.ts'
import { withoutPrivateFiles } from '../indexing/paths.ts'
import { projectIndex } from '../indexing/project-index.ts'
import { uploadName } from '../indexing/uploads/uploads.ts'
import { findNamed, invalidQuery } from '../../documents/tables/table-query.ts'

export interface TableFile {
  /** What the model calls it. No other file has this name. */
  name: string
  path: string
  /** Its path inside the tool's folder. An upload has none. */
  relativePath?: string
  /** What a citation of it carries. */
  metadata: Metadata
}

export function folderOf(directory: string | undefined): string {
  return directory === undefined ? projectPath('data') : resolve(projectRoot(), directory)
}

/** The tables in `directory`. Without one, the chat's uploads, newest first, and then `data/`. */
export async function listTableFiles(directory: string | undefined): Promise<TableFile[]> {
  const folder = folderOf(directory)
  const uploads = directory === undefined ? await uploadedTables() : []
  const listed = withoutPrivateFiles(await listFiles(folder), { folder, project: projectRoot() })
  const gate = currentGate()
  const uploadNames = new Set(uploads.map(({ name }) => name))
  const documents = listed
    .filter(({ path }) => holdsTables(path) && gate.admits(path))
    .map(({ path, relativePath }) => ({
      name: uploadNames.has(relativePath) ? `${basename(folder)}/${relativePath}` : relativePath,
      path,
      relativePath,
      metadata: {
        file_name: basename(path),
        file_path: relative(projectRoot(), path).replaceAll(sep, '/'),
      },
    }))
  return [...uploads, ...documents]
}

async function uploadedTables(): Promise<TableFile[]> {
  // An id keeps the extension of the name that was typed.
  const ids = (currentScope().uploadIds ?? []).filter(holdsTables)
  const found = await Promise.all(ids.map(findUpload))
  const uploads = found.flatMap((upload) => upload ?? []).sort((a, b) => a.time - b.time)
  const taken = new Set<string>()
  return uploads.reverse().map(({ id, path, typed }) => {
    let name = typed
    for (let age = 1; taken.has(name); age++) name = `${typed} (earlier upload ${age})`
    taken.add(name)
    const url = fileUrl('output', `uploads/${id}`)
    return { name, path, metadata: { file_name: typed, url, upload_id: id } }
  })
}

interface Upload {
  id: string
  path: string
  typed: string
  time: number
}

async function findUpload(id: string): Promise<Upload | undefined> {
  const path = projectPath('output', 'uploads', basename(id))
  const stats = await stat(path).catch(() => undefined)
  return stats && { id, path, typed: (await indexedName(id)) ?? id, time: stats.mtimeMs }
}

/** Undefined if the upload could not be indexed or the index is down. It can still be queried. */
async function indexedName(id: string): Promise<string | undefined> {
  try {
    return await uploadName(projectIndex().vectorStore, id)
  } catch (error) {
    if (!isFlowhostError(error)) throw error
  }
}

/** The model's text only ever picks from the listed files. It never becomes a path. */
export function findTableFile(files: TableFile[], wanted: string, folder: string): TableFile {
  const name = posix.normalize(wanted.replaceAll('\\', '/'))
  const exact =
    files.find((file) => file.name === wanted) ?? files.find((file) => file.name === name)
  if (exact) return exact

  const prefix = `${basename(folder)}/`
  if (isAbsolute(name) || name.split('/').includes('..')) {
    throw new FlowhostError('path_outside_data', `Name a file inside ${prefix}, by its path there.`)
  }
  if (files.length === 0) throw invalidQuery(`There is no CSV, XLSX or JSON file in ${prefix}.`)
  if (!name.startsWith(prefix)) return findNamed(files, name, 'table file')
  // Citations show paths that start with the folder's name, and models repeat them.
  const inFolder = files.flatMap((file) =>
    file.relativePath ? { file, name: file.relativePath } : [],
  )
  return findNamed(inFolder, name.slice(prefix.length), 'table file').file
}
