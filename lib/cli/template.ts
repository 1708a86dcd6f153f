import { readdirSync, readFileSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import { packageRoot } from '../core/package-root.ts'

/** The content of files, by their paths inside a project, written with `/`. */
export type Files = Map<string, string | Buffer>

/** What the package leaves out, and a checkout must therefore leave out too. */
const unshipped = /\.test(-d)?\.\w+$|^fixtures$|^node_modules$|^\./

/** The paths of the files under `folder`, which is relative to `root`. */
export function listFolder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !unshipped.test(name))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name)
      return entry.isDirectory() ? listFolder(root, path) : [path]
    })
}

export function packageFiles(paths: string[]): Files {
  return new Map(paths.map((path) => [path, readFileSync(join(packageRoot, path))]))
}

/** The files of `templates/<name>`. npm packs no `.gitignore`, so `_` stands for a leading dot. */
export function templateFiles(name: 'project' | 'ejected'): Map<string, string> {
  const root = join(packageRoot, 'templates', name)
  return new Map(
    listFolder(root, '.').map((path) => [
      path.replace(/^_/, '.'),
      readFileSync(join(root, path), 'utf8'),
    ]),
  )
}

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [path, content] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true })
    await writeFile(join(folder, path), content)
  }
}
