import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Worker, WorkerOptions } from 'node:worker_threads'
import { libraryRoot, moduleExtension, packageRoot } from './package-root.ts'

// Loaded at run time, so that Next's bundler does not try to follow the worker's path.
const load = createRequire(join(/* turbopackIgnore: true */ packageRoot, 'package.json'))

/**
 * Starts a module of this library in a worker thread, from source or compiled.
 * `module` is its path inside `lib/`, without the extension.
 */
export function startWorker(module: string, options: WorkerOptions = {}): Worker {
  const threads: typeof import('node:worker_threads') = load('node:worker_threads')
  const file = join(/* turbopackIgnore: true */ libraryRoot, module + moduleExtension)
  if (moduleExtension === '.js') return new threads.Worker(file, { execArgv: [], ...options })

  // A worker does not inherit its parent's TypeScript loader.
  const bootstrap = `
    require('node:module').createRequire(${JSON.stringify(file)})('tsx/esm/api').register()
    import(${JSON.stringify(pathToFileURL(file).href)})`
  return new threads.Worker(bootstrap, { execArgv: [], ...options, eval: true })
}
