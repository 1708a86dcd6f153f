import { resolve } from 'node:path'
import { vi } from 'vitest'
import { backUp } from '../lib/cli/backup/backup.ts'
import { restore } from '../lib/cli/backup/restore.ts'
import { inScope } from '../lib/core/scope.ts'
import { createAppScope } from '../lib/server/app-scope.ts'
import type { ChatServerOptions } from '../lib/server/options.ts'
import { parseOptions, type ServerSettings } from '../lib/server/settings.ts'

/** Runs a command's work as in a project with these options, with no entry file, and gives what it printed. */
export async function asCommand(
  options: ChatServerOptions,
  work: (settings: ServerSettings) => Promise<void>,
) {
  const settings = parseOptions(options)
  const app = createAppScope(settings)
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  try {
    await inScope({ app }, () => work(settings))
    return log.mock.calls.join('\n')
  } finally {
    log.mockRestore()
    await app.index.close()
  }
}

export const backUpProject = (folder: string, options: ChatServerOptions) =>
  asCommand(options, (settings) => backUp(resolve(folder), settings))

export const restoreProject = (folder: string, options: ChatServerOptions, force = false) =>
  asCommand(options, (settings) => restore(folder, settings, force))
