import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { FlowhostError } from '../core/error.ts'
import type { AppScope } from '../core/scope.ts'
import { createAppIndex, type ProjectIndex } from '../rag/indexing/app-index.ts'
import { llamaCloudSettings } from '../rag/llama-cloud/selector.ts'
import type { ServerSettings } from './settings.ts'

/** All that an application's code finds without being handed it. Close its `index` afterwards. */
export function createAppScope(
  settings: ServerSettings,
  { inMemory = false } = {},
): AppScope & { index: ProjectIndex } {
  const { llm, embedModel, vectorStore, fileLimits, llamaCloud } = settings
  const root = resolve(/* turbopackIgnore: true */ settings.root ?? '.')
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new FlowhostError('invalid_option', `Bad option. root: ${root} is not a folder.`)
  }
  return {
    root,
    models: { llm, embedModel },
    index: createAppIndex({ root, vectorStore, inMemory }),
    fileLimits,
    llamaCloud: llamaCloud && llamaCloudSettings(root, llamaCloud),
  }
}
