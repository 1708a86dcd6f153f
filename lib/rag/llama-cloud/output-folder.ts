import { isAbsolute, relative, resolve, sep } from 'node:path'
import { FlowhostError } from '../../core/error.ts'
import { currentScope } from '../../core/scope.ts'

export interface LlamaCloudSettings {
  /** Where source files are cached: a path inside `output/`, as segments. */
  readonly cacheFolder: readonly string[]
}

declare module '../../core/scope.ts' {
  interface AppScope {
    readonly llamaCloud?: LlamaCloudSettings
  }
}

/** The value for `AppScope.llamaCloud`. Only a folder inside `output/` can be served. */
export function llamaCloudSettings(
  root: string,
  { outputDir = 'output/llamacloud' }: { outputDir?: string } = {},
): LlamaCloudSettings {
  const path = relative(
    resolve(/* turbopackIgnore: true */ root, 'output'),
    resolve(/* turbopackIgnore: true */ root, outputDir),
  )
  const folder = path.split(sep).filter(Boolean)
  if (isAbsolute(path) || folder.some((name) => name.startsWith('.'))) {
    throw new FlowhostError(
      'invalid_option',
      `llamaCloud.outputDir must be a folder inside output/ that is not hidden, such as "output/llamacloud". Files in "${outputDir}" cannot be served.`,
    )
  }
  return { cacheFolder: folder }
}

/** The cache's path inside `output/`, as segments. */
export function cacheFolder(): readonly string[] {
  return currentScope().app?.llamaCloud?.cacheFolder ?? ['llamacloud']
}
