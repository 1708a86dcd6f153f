import { resolve } from 'node:path'

/** `data/` holds documents, `output/` generated files, and `storage/` private state. */
export type ProjectFolder = 'data' | 'output' | 'storage'

/** A path inside one of the project's folders, which live in the working directory. */
export function projectPath(folder: ProjectFolder, ...segments: string[]): string {
  return resolve(/* turbopackIgnore: true */ process.cwd(), folder, ...segments)
}

/**
 * The link that serves a file, given its path inside `folder`. It leaves out any `basePath`, so
 * that stored chats survive a move; the page adds that.
 */
export function fileUrl(folder: 'data' | 'output', path: string): string {
  return `/api/files/${folder}/${path.split('/').map(encodeURIComponent).join('/')}`
}
