import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isFlowhostError, messageOf } from '../core/error.ts'
import { withoutSecrets } from '../core/log.ts'
import { projectPath } from '../core/project-folders.ts'
import { inScope } from '../core/scope.ts'
import type { StoreLocation } from '../db/copy.ts'
import { createAppScope } from '../server/app-scope.ts'
import { launcher } from '../server/launcher.ts'
import type { ServerSettings } from '../server/settings.ts'
import { findEntry, isFile } from './entry-file.ts'

const startPatienceMs = 30_000
/** An ejected project names its entry file here. */
const ejectedEntry = 'app/_server/entry.ts'

export type Exports = Record<string, unknown>

/**
 * Runs `action` as the project's own server would: with its folders, models, store and registered
 * readers. Where there is no entry file, it has the working directory and the environment. With
 * `strict`, an entry file that does not load is an error, as it may name other stores.
 */
export async function inProject<T>(
  action: (settings?: ServerSettings) => Promise<T>,
  entry?: string,
  { strict = false } = {},
): Promise<T> {
  const settings = await projectSettings(entry, strict)
  if (!settings) return action()
  const app = createAppScope(settings)
  return inScope({ app }, () => action(settings).finally(() => app.index.close()))
}

/** Where the project keeps its chats and runs. Call it inside `inProject`. */
export function chatStoreOf(settings: ServerSettings | undefined): StoreLocation {
  const url = settings?.databaseUrl ?? process.env.DATABASE_URL
  return { url, file: projectPath('storage', 'chats.db') }
}

async function projectSettings(
  entry: string | undefined,
  strict: boolean,
): Promise<ServerSettings | undefined> {
  try {
    const file = !entry && isFile(ejectedEntry) ? resolve(ejectedEntry) : findEntry('.', entry)
    const settings = await withLogsOnStandardError(() =>
      runEntry(file, async ({ loadEntry }) => {
        if (typeof loadEntry === 'function') await loadEntry()
        return undefined
      }),
    )
    if (!settings) throw new Error(`${file} started no server.`)
    return settings
  } catch (error) {
    if (entry) throw error
    if (isFlowhostError(error, 'no_entry')) return undefined
    if (strict) throw error
    const cause = withoutSecrets(messageOf(error)).split('\n')[0]
    console.error(`Only .env applies, because the project's own options did not load: ${cause}`)
  }
}

/**
 * Runs `file` up to where it starts a server, and gives that server's options. If the file ends
 * first, `fromExports` may find the result in what it exports.
 */
export async function runEntry<Found>(
  file: string,
  fromExports: (exports: Exports) => Promise<Found | undefined>,
): Promise<ServerSettings | Found | undefined> {
  const started = new Promise<ServerSettings>((resolve) => {
    // What follows in the file, such as opening a port, must not run.
    launcher.inspect = (settings) => new Promise(() => resolve(settings))
  })
  const { register } = await import('tsx/esm/api')
  register()
  const commonJs = await import('tsx/cjs/api')
  commonJs.register()
  const exported = import(pathToFileURL(file).href).then(fromExports)
  return Promise.race([started, exported.then((found) => found ?? gaveUp())])
}

/** What the project prints must not end up in a command's output. */
export async function withLogsOnStandardError<T>(action: () => Promise<T>): Promise<T> {
  const { log, info, debug, error } = console
  Object.assign(console, { log: error, info: error, debug: error })
  try {
    return await action()
  } finally {
    Object.assign(console, { log, info, debug })
  }
}

/** Resolves when the program has nothing left to do, or has had its time. */
function gaveUp(): Promise<undefined> {
  return new Promise((resolve) => {
    process.once('beforeExit', () => resolve(undefined))
    setTimeout(() => resolve(undefined), startPatienceMs).unref()
  })
}
