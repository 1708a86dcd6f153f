import { createWriteStream, existsSync } from 'node:fs'
import { mkdir, readdir, readlink, writeFile } from 'node:fs/promises'
import { join, posix, resolve, sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { Command } from 'commander'
import { FlowhostError } from '../../core/error.ts'
import { printable } from '../../core/printable.ts'
import { projectRoot } from '../../core/project-folders.ts'
import { copySqlite, isSqliteFile } from '../../core/sqlite-files.ts'
import { copyOut } from '../../db/copy.ts'
import { indexLines } from '../../rag/indexing/revisions/index-copy.ts'
import { projectIndex } from '../../rag/indexing/project-index.ts'
import type { ServerSettings } from '../../server/settings.ts'
import { entryOption } from '../entry-file.ts'
import { chatStoreOf, inProject } from '../project.ts'
import { type BackupList, folders, hashOf, names } from './list.ts'
import { copyWithTime, fromRoot, makeRoomFor, projectEntries, unlessGone } from './project-files.ts'

export function backupCommand(): Command {
  return new Command('backup')
    .description('copy the chats, the index and the files to a folder, while the server runs')
    .argument('[folder]', 'a new or empty folder (default: one in backups/)')
    .addOption(entryOption())
    .action((folder: string | undefined, { entry }: { entry?: string }) => {
      const now = new Date().toISOString().replace(/\..*|:/g, '')
      const target = resolve(folder ?? join('backups', now))
      return inProject((settings) => backUp(target, settings), entry, { strict: true })
    })
}

export async function backUp(folder: string, settings?: ServerSettings): Promise<void> {
  const store = chatStoreOf(settings)
  if (!store.url && !folders.some((name) => existsSync(fromRoot(name)))) {
    const message = `There is nothing to back up in ${projectRoot()}. Run this in your project.`
    throw new FlowhostError('not_found', message)
  }
  await makeFolder(folder)
  const { vectorStore } = projectIndex()
  const before = await vectorStore.manifest()
  const createdAt = new Date().toISOString()

  // The chats come first, so that every upload which they name is among what follows.
  const [chats, index] = [join(folder, names.chats), join(folder, names.index)]
  await copyOut(store, chats)
  const copied = await copyFiles(folder)
  await pipeline(indexLines(vectorStore), createWriteStream(index, { flush: true }))
  if (before && before.id !== (await vectorStore.manifest())?.id) {
    const message = 'The index was rebuilt meanwhile, so this is no backup. Make another.'
    throw new FlowhostError('index_changed', message)
  }

  const hashes = { chats: await hashOf(chats), index: await hashOf(index) }
  const list: BackupList = { format: 1, createdAt, ...hashes, ...copied }
  await writeFile(join(folder, names.list), JSON.stringify(list, null, 2), { flush: true })
  console.log(`Backed up to ${folder}`)
}

async function makeFolder(folder: string): Promise<void> {
  if (folders.some((name) => `${folder}${sep}`.startsWith(fromRoot(name) + sep))) {
    const message = 'A backup holds every chat. Put it outside data/, output/ and storage/.'
    throw new FlowhostError('invalid_option', message)
  }
  await mkdir(folder, { recursive: true, mode: 0o700 })
  if ((await readdir(folder)).length > 0) {
    throw new FlowhostError('invalid_option', `${folder} is not empty. Name a new folder.`)
  }
}

async function copyFiles(folder: string): Promise<Pick<BackupList, 'files' | 'links'>> {
  const files: BackupList['files'] = {}
  const links: BackupList['links'] = {}
  async function copy(path: string): Promise<void> {
    const [from, to] = [fromRoot(path), join(folder, path)]
    await makeRoomFor(to)
    // A database that the project keeps for itself may be in the middle of a write.
    if (path.startsWith('storage/') && (await isSqliteFile(from))) copySqlite(from, to)
    else await copyWithTime(from, to)
    files[path] = await hashOf(to)
  }
  async function noteLink(path: string): Promise<void> {
    const target = (links[path] = await readlink(fromRoot(path)))
    const leadsTo = resolve(fromRoot(posix.dirname(path)), target)
    if (folders.some((name) => leadsTo.startsWith(fromRoot(name) + sep))) return
    console.error(printable(`${path} is a link to ${target}, which is not in the backup.`))
  }

  for await (const { path, entry } of projectEntries()) {
    await unlessGone(entry.isSymbolicLink() ? noteLink(path) : copy(path))
  }
  return { files, links }
}
