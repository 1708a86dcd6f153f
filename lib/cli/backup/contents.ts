import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { copyFile, mkdir, readdir, readFile, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { codeOf, FlowhostError } from '../../core/error.ts'
import { projectPath } from '../../core/project-folders.ts'
import type { ServerSettings } from '../../server/settings.ts'

/** The files of a backup. The list is written last, so a folder without it is no backup. */
export const names = { list: 'backup.json', chats: 'chats.db', index: 'index.jsonl' }
export const folders = ['data', 'output'] as const

const listSchema = z.object({
  format: z.literal(1),
  createdAt: z.string(),
  sha256: z.record(z.string(), z.string()),
})
export type BackupList = z.infer<typeof listSchema>

export function chatDatabase(settings: ServerSettings | undefined): { url?: string; file: string } {
  return {
    url: settings?.databaseUrl ?? process.env.DATABASE_URL,
    file: projectPath('storage', 'chats.db'),
  }
}

/** The files below `folder` by their relative paths, without hidden ones. A link counts as what it leads to. */
export async function filesIn(folder: string, depth = 0): Promise<string[]> {
  const files: string[] = []
  for (const name of await readdir(folder).catch(ifGone([]))) {
    const stats = name.startsWith('.')
      ? undefined
      : await stat(join(folder, name)).catch(() => undefined)
    if (stats?.isFile()) files.push(name)
    // Links can go round in a circle.
    if (!stats?.isDirectory() || depth > 32) continue
    for (const inner of await filesIn(join(folder, name), depth + 1)) files.push(`${name}/${inner}`)
  }
  return files
}

/** A running server may delete a file meanwhile, which is then left out. */
export async function copyFiles(from: string, to: string): Promise<void> {
  for (const name of await filesIn(from)) {
    await mkdir(dirname(join(to, name)), { recursive: true })
    await copyFile(join(from, name), join(to, name)).catch(ifGone(undefined))
  }
}

export async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const bytes of createReadStream(file)) hash.update(bytes)
  return hash.digest('hex')
}

/** Throws unless every file of the backup is there, as it was written. */
export async function verifiedList(folder: string): Promise<BackupList> {
  const refuse = (reason: string): FlowhostError =>
    new FlowhostError('invalid_backup', `${folder} ${reason} Nothing was changed.`)
  const text = await readFile(join(folder, names.list), 'utf8').catch(() => '')
  const list = listSchema.safeParse(
    await Promise.resolve(text)
      .then(JSON.parse)
      .catch(() => undefined),
  ).data
  if (!list)
    throw refuse(`is not a finished backup that this version reads: see its ${names.list}.`)
  for (const [name, hash] of Object.entries(list.sha256)) {
    if ((await hashOf(join(folder, name)).catch(() => '')) !== hash)
      throw refuse(`is damaged: ${name} is missing or has changed.`)
  }
  return list
}

function ifGone<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (codeOf(error) !== 'ENOENT') throw error
    return value
  }
}
