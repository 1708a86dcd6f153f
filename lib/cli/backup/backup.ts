import { createWriteStream, existsSync } from 'node:fs'
import { mkdir, readdir, writeFile } from 'node:fs/promises'
import { join, resolve, sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { Command } from 'commander'
import { FlowhostError } from '../../core/error.ts'
import { projectPath } from '../../core/project-folders.ts'
import { copyOut } from '../../db/copy.ts'
import { indexLines } from '../../rag/indexing/index-copy.ts'
import { projectIndex } from '../../rag/indexing/project-index.ts'
import type { ServerSettings } from '../../server/settings.ts'
import { entryOption } from '../entry-file.ts'
import { inProject } from '../project.ts'
import {
  type BackupList,
  chatDatabase,
  copyFiles,
  filesIn,
  folders,
  hashOf,
  names,
} from './contents.ts'

export function backupCommand(): Command {
  const now = new Date().toISOString().replace(/\..*|:/g, '')
  return new Command('backup')
    .description('copy the chats, the index, data/ and output/ to a folder, while the server runs')
    .argument('[folder]', 'a new or empty folder', join('backups', now))
    .addOption(entryOption())
    .action((folder: string, { entry }: { entry?: string }) =>
      inProject((settings) => backUp(resolve(folder), settings), entry),
    )
}

async function backUp(folder: string, settings: ServerSettings | undefined): Promise<void> {
  if (folders.some((name) => `${folder}${sep}`.startsWith(projectPath(name) + sep))) {
    throw new FlowhostError(
      'invalid_option',
      'A backup holds every chat, and data/ and output/ are served. Put it elsewhere.',
    )
  }
  await mkdir(folder, { recursive: true, mode: 0o700 })
  if ((await readdir(folder)).length > 0) {
    throw new FlowhostError('invalid_option', `${folder} is not empty. Name a new folder.`)
  }

  // The chats come first, so that every upload which they name is among what follows.
  const database = chatDatabase(settings)
  if (database.url || existsSync(database.file)) await copyOut(database, join(folder, names.chats))
  for (const name of folders) await copyFiles(projectPath(name), join(folder, name))
  await pipeline(
    async function* () {
      for await (const line of indexLines(projectIndex().vectorStore)) yield `${line}\n`
    },
    createWriteStream(join(folder, names.index), { flush: true }),
  )

  const list: BackupList = { format: 1, createdAt: new Date().toISOString(), sha256: {} }
  for (const name of await filesIn(folder)) list.sha256[name] = await hashOf(join(folder, name))
  await writeFile(join(folder, names.list), JSON.stringify(list, null, 2), { flush: true })
  console.log(`Backed up to ${folder}`)
}
