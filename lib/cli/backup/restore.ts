import { symlink } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { Command } from 'commander'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { printable } from '../../core/printable.ts'
import { isSqliteFile, removeSqlite } from '../../core/sqlite-files.ts'
import { copyIn, lookInto, type StoreLocation } from '../../db/copy.ts'
import {
  restoreIndex,
  sourcesLostBy,
  surveyIndex,
} from '../../rag/indexing/revisions/index-copy.ts'
import { projectIndex } from '../../rag/indexing/project-index.ts'
import { isGone } from '../../runs/lease.ts'
import type { ServerSettings } from '../../server/settings.ts'
import { entryOption } from '../entry-file.ts'
import { chatStoreOf, inProject } from '../project.ts'
import { type BackupList, hashOf, names, verifiedList } from './list.ts'
import { copyWithTime, fromRoot, makeRoomFor, projectEntries, unlessGone } from './project-files.ts'

export function restoreCommand(): Command {
  return new Command('restore')
    .description('put a backup in place, once the server has stopped')
    .argument('<folder>', 'what "flowhost backup" wrote')
    .option('--force', 'replace chats, documents and files that are there')
    .addOption(entryOption())
    .action((folder: string, { force, entry }: { force?: boolean; entry?: string }) =>
      inProject((settings) => restore(resolve(folder), settings, force), entry, { strict: true }),
    )
}

export async function restore(
  folder: string,
  settings?: ServerSettings,
  force = false,
): Promise<void> {
  const list = await verifiedList(folder)
  const store = chatStoreOf(settings)
  const index = join(folder, names.index)
  const { vectorStore, embedModel } = projectIndex()
  const sources = await surveyIndex(index, embedModel)
  const hasChats = await refuseIfInUse(store, force)
  if (!force) {
    const [document] = await sourcesLostBy(vectorStore, sources)
    const loss = hasChats ? 'the chats' : (document ?? (await changedFile(list)))
    const message = `A restore would replace what is here, such as ${printable(loss ?? '')}. Back it up, then add --force.`
    if (loss) throw new FlowhostError('store_not_empty', message)
  }

  await copyIn(join(folder, names.chats), store, async () => {
    await restoreFiles(folder, list)
    await restoreIndex(vectorStore, embedModel, index)
  })
  console.log(`Restored the backup of ${list.createdAt}.`)
  await reportLaterFiles(list)
}

/** Gives whether there are chats to lose. */
async function refuseIfInUse(store: StoreLocation, force: boolean): Promise<boolean> {
  const { instances, hasChats } = await lookInto(store).catch((error: unknown) => {
    if (store.url || !isFlowhostError(error, 'storage_unavailable')) throw error
    // A damaged file is the usual reason to restore.
    if (force) return { instances: [], hasChats: true }
    throw new FlowhostError(error.code, `${error.message} To restore over it, add --force.`)
  })
  if (instances.every(isGone)) return hasChats
  const message = 'A server is using these chats. Stop it first. Nothing was changed.'
  throw new FlowhostError('server_running', message)
}

async function changedFile({ files, links }: BackupList): Promise<string | undefined> {
  for await (const { path, entry } of projectEntries()) {
    if (!entry.isFile()) continue
    if (path in links) return path
    if (path in files && files[path] !== (await unlessGone(hashOf(fromRoot(path))))) return path
  }
}

async function restoreFiles(folder: string, { files, links }: BackupList): Promise<void> {
  for (const path of Object.keys(files)) {
    if (await isSqliteFile(fromRoot(path))) await removeSqlite(fromRoot(path))
    await copyWithTime(join(folder, path), fromRoot(path))
  }
  for (const [path, target] of Object.entries(links)) {
    await makeRoomFor(fromRoot(path))
    await symlink(target, fromRoot(path))
  }
}

async function reportLaterFiles({ files, links }: BackupList): Promise<void> {
  const later: string[] = []
  for await (const { path } of projectEntries()) {
    if (!(path in files || path in links)) later.push(printable(path))
  }
  if (later.length === 0) return
  const more = later.length > 10 ? `, and ${later.length - 10} more` : ''
  console.log(`Not in the backup, and left in place: ${later.slice(0, 10).join(', ')}${more}`)
}
