import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { parseJson } from '../../core/json.ts'

/** The files of a backup, beside its folders. The list is written last, so a folder without it is no backup. */
export const names = { list: 'backup.json', chats: 'chats.db', index: 'index.jsonl' }
export const folders = ['data', 'output', 'storage'] as const

const pathSchema = z.string().refine((path) => {
  const [first, ...rest] = path.split(/[\\/]/)
  return folders.some((name) => name === first) && rest.length > 0 && !rest.includes('..')
})

const listSchema = z.object({
  format: z.literal(1),
  createdAt: z.string(),
  /** The SHA-256 of the chats, of the index, and of each file. */
  chats: z.string(),
  index: z.string(),
  files: z.record(pathSchema, z.string()),
  /** Where each link leads. As a copy, a closed file would come back under an open name. */
  links: z.record(pathSchema, z.string()),
})
export type BackupList = z.infer<typeof listSchema>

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
  const { data: list } = listSchema.safeParse(parseJson(text))
  if (!list)
    throw refuse(`has no ${names.list} that this version reads, so it is no finished backup.`)

  const hashes = { ...list.files, [names.chats]: list.chats, [names.index]: list.index }
  for (const [name, hash] of Object.entries(hashes)) {
    const found = await hashOf(join(folder, name)).catch(() => undefined)
    if (found !== hash) throw refuse(`is damaged: ${name} is missing or has changed.`)
  }
  return list
}
