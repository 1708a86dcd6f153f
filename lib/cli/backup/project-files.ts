import type { Dirent } from 'node:fs'
import { copyFile, mkdir, readdir, rm, stat, utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf } from '../../core/error.ts'
import { projectRoot } from '../../core/project-folders.ts'
import { isSqliteSidecar } from '../../core/sqlite-files.ts'
import { folders } from './list.ts'

/** The chats and the app's index are copied in a form of their own, but for what a rebuild has set aside. */
const copiedOtherwise = /^storage\/(chats\.db|data-index\/(?!rebuilding\.jsonl$))/

/** The project's files and links by their path from its root, without hidden ones. */
export async function* projectEntries(): AsyncGenerator<{ path: string; entry: Dirent }> {
  const waiting: string[] = [...folders]
  for (const folder of waiting) {
    const entries = await unlessGone(readdir(fromRoot(folder), { withFileTypes: true }))
    for (const entry of entries ?? []) {
      const path = `${folder}/${entry.name}`
      if (entry.name.startsWith('.') || copiedOtherwise.test(path)) continue
      if (folder.startsWith('storage') && isSqliteSidecar(fromRoot(path))) continue
      if (entry.isDirectory()) waiting.push(path)
      else if (entry.isFile() || entry.isSymbolicLink()) yield { path, entry }
    }
  }
}

export function fromRoot(path: string): string {
  return join(projectRoot(), path)
}

/** Keeps the file's time, by which a chat's uploads are ordered. A link at `to` is replaced, not followed. */
export async function copyWithTime(from: string, to: string): Promise<void> {
  const { atime, mtime } = await stat(from)
  await makeRoomFor(to)
  await copyFile(from, to)
  await utimes(to, atime, mtime)
}

export async function makeRoomFor(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  await rm(path, { force: true })
}

/** A running server may delete a file at any moment. */
export function unlessGone<T>(pending: Promise<T>): Promise<T | undefined> {
  return pending.catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error
    return undefined
  })
}
