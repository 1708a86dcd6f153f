import { statSync } from 'node:fs'
import { readdir, realpath, stat } from 'node:fs/promises'
import { isAbsolute, join, relative, resolve, sep } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { codeOf, FlowhostError } from '../core/error.ts'
import type { Skipped } from './skipped.ts'

export interface ListedFile {
  path: string
  /** Inside the listed folder, with `/` on every system. */
  relativePath: string
  size: number
  mtimeMs: number
  ctimeMs: number
}

export interface ListOptions {
  /** Hears of links that lead outside, and of entries that cannot be opened. */
  onSkip?: (skipped: Skipped) => void
}

/** Blocking on `stat` is several times faster than awaiting it, so it is done in short slices. */
const sliceMs = 5

/** Dotfiles, Office's lock files, and what file managers and archivers leave behind. */
export function isHidden(name: string): boolean {
  return /^(\.|~\$)|^(thumbs\.db|desktop\.ini|__macosx)$/i.test(name)
}

/** Whether `realPath` lies in `realRoot`, and under no hidden name. */
function isVisibleIn(realRoot: string, realPath: string): boolean {
  const inside = relative(realRoot, realPath)
  // `..` starts with a dot, so it counts as hidden.
  return !isAbsolute(inside) && !inside.split(sep).some(isHidden)
}

/** Every visible file under `folder`, sorted by path. A missing folder holds no files. */
export async function listFiles(folder: string, options: ListOptions = {}): Promise<ListedFile[]> {
  const root = await realFolder(folder)
  if (root === undefined) return []
  const files: ListedFile[] = []
  const leaveOut = (file: string, message: string): void =>
    options.onSkip?.({ file, code: 'unreadable', message })

  const visit = async (relativePath: string, isLink: boolean): Promise<void> => {
    const path = resolve(folder, relativePath)
    if (isLink && !isVisibleIn(root, await realpath(path))) {
      return leaveOut(relativePath, 'The link leads outside the folder or to a hidden file.')
    }
    const stats = statSync(path)
    const { size, mtimeMs, ctimeMs } = stats
    if (stats.isFile()) files.push({ path, relativePath, size, mtimeMs, ctimeMs })
    // A linked folder is inside the root, so its files are listed anyway. Loops end here.
    else if (stats.isDirectory() && !isLink) await walk(`${relativePath}/`)
  }

  const walk = async (prefix: string): Promise<void> => {
    const entries = await readdir(join(root, prefix), { withFileTypes: true })
    let pauseAt = performance.now() + sliceMs
    for (const entry of entries.filter(({ name }) => !isHidden(name))) {
      await visit(prefix + entry.name, entry.isSymbolicLink()).catch((error: unknown) => {
        if (codeOf(error) === undefined) throw error
        leaveOut(prefix + entry.name, `It could not be opened (${codeOf(error)}).`)
      })
      if (performance.now() < pauseAt) continue
      await setImmediate()
      pauseAt = performance.now() + sliceMs
    }
  }

  await walk('')
  return files.sort((a, b) => (a.relativePath < b.relativePath ? -1 : 1))
}

async function realFolder(folder: string): Promise<string | undefined> {
  try {
    if ((await stat(folder)).isDirectory()) return await realpath(folder)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw error
  }
  throw new FlowhostError('not_a_folder', `${folder} is not a folder.`)
}
