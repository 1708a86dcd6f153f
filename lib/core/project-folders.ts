import { resolve } from 'node:path'
import { currentScope } from './scope.ts'

/** `data/` holds documents, `output/` generated files, and `storage/` private state. */
export type ProjectFolder = 'data' | 'output' | 'storage'

/** The current application's `root`, or else the working directory. */
export function projectRoot(): string {
  return currentScope().app?.root ?? process.cwd()
}

/** A path inside one of the project's folders. */
export function projectPath(folder: ProjectFolder, ...segments: string[]): string {
  return resolve(/* turbopackIgnore: true */ projectRoot(), folder, ...segments)
}

/**
 * The link that serves a file, given its path inside `folder`. It leaves out any `basePath`, so
 * that stored chats survive a move; the page adds that.
 */
export function fileUrl(folder: 'data' | 'output', path: string): string {
  return `/api/files/${folder}/${path.split('/').map(encodeURIComponent).join('/')}`
}
