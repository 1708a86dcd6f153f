import { realpathSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { below } from '../../core/below.ts'
import type { ListedFile } from '../../documents/list-files.ts'

export function absolute(...segments: string[]): string {
  return resolve(/* turbopackIgnore: true */ ...segments)
}

/** Of a file that is gone, the folders that are left still count. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    const parent = absolute(path, '..')
    return parent === path ? path : absolute(realPathOf(parent), relative(parent, path))
  }
}

/** A folder above the project's own also holds the index's files, and everyone's uploads. */
export function withoutPrivateFiles(
  files: ListedFile[],
  { folder, project }: { folder: string; project: string },
): ListedFile[] {
  const prefixes = ['storage', 'output/uploads'].flatMap((name) => {
    const inside = below(realPathOf(folder), realPathOf(absolute(project, name)))
    return inside ? `${inside}/` : []
  })
  return files.filter(({ relativePath }) => !prefixes.some((each) => relativePath.startsWith(each)))
}
