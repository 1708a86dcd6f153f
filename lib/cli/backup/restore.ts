import { existsSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { Command } from 'commander'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { projectPath } from '../../core/project-folders.ts'
import { openStore } from '../../db/chat-store.ts'
import { copyIn } from '../../db/copy.ts'
import { restoreIndex } from '../../rag/indexing/index-copy.ts'
import { projectIndex } from '../../rag/indexing/project-index.ts'
import { isGone } from '../../runs/lease.ts'
import type { ServerSettings } from '../../server/settings.ts'
import { entryOption } from '../entry-file.ts'
import { inProject } from '../project.ts'
import { chatDatabase, copyFiles, folders, names, verifiedList } from './contents.ts'

interface RestoreOptions {
  force?: boolean
  entry?: string
}

export function restoreCommand(): Command {
  return new Command('restore')
    .description(
      'put a backup in the place of the chats and the index, once the server has stopped',
    )
    .argument('<folder>', 'what "flowhost backup" wrote')
    .option('--force', 'replace chats that are there')
    .addOption(entryOption())
    .action((folder: string, { force = false, entry }: RestoreOptions) =>
      inProject((settings) => restore(resolve(folder), force, settings), entry),
    )
}

async function restore(
  folder: string,
  force: boolean,
  settings: ServerSettings | undefined,
): Promise<void> {
  const { createdAt, sha256 } = await verifiedList(folder)
  const database = chatDatabase(settings)
  if (database.url || existsSync(database.file)) await refuseIfInUse(database.url, force)

  // The chats come last. Until they are there, a restore that fails can be run again as it is.
  for (const name of folders) await copyFiles(join(folder, name), projectPath(name))
  const { vectorStore, embedModel } = projectIndex()
  await restoreIndex(vectorStore, embedModel, linesOf(join(folder, names.index)))
  if (names.chats in sha256) await copyIn(join(folder, names.chats), database)
  console.log(`Restored the backup of ${createdAt}.`)
}

async function* linesOf(path: string): AsyncGenerator<string> {
  const file = await open(path)
  try {
    yield* file.readLines()
  } finally {
    await file.close()
  }
}

async function refuseIfInUse(url: string | undefined, force: boolean): Promise<void> {
  const store = await openStore({ url }).catch((error: unknown) => {
    // A damaged file is the usual reason to restore.
    if (!url && force && isFlowhostError(error, 'storage_unavailable')) return undefined
    if (url || !isFlowhostError(error)) throw error
    throw new FlowhostError(error.code, `${error.message} To restore over it, add --force.`)
  })
  const [instances, hasChats] =
    (await store
      ?.use(async ({ leases, chats }) => [await leases.live(), await chats.any()] as const)
      .finally(() => store.close())) ?? []
  if (instances?.some((instance) => !isGone(instance))) {
    throw new FlowhostError(
      'server_running',
      'A server is using these chats. Stop it first. Nothing was changed.',
    )
  }
  if (hasChats && !force) {
    throw new FlowhostError(
      'store_not_empty',
      'There are chats here, which a restore would replace. Back them up, then add --force.',
    )
  }
}
