import type { ChildProcess, ForkOptions } from 'node:child_process'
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
  const file = fileOf(module)
  if (moduleExtension === '.js') return new threads.Worker(file, { execArgv: [], ...options })

  // A worker does not inherit its parent's TypeScript loader, and only tsx's ES build finds its own.
  const tsx = load.resolve('tsx/esm/api').replace(/\.cjs$/, '.mjs')
  const [tsxUrl, fileUrl] = [tsx, file].map((path) => JSON.stringify(pathToFileURL(path).href))
  const bootstrap = `import(${tsxUrl}).then(({ register }) => (register(), import(${fileUrl})))`
  return new threads.Worker(bootstrap, { execArgv: [], ...options, eval: true })
}

/** As `startWorker`, but in a process, where a crash in native code cannot reach the caller. */
export function startProcess(module: string, args: string[], options: ForkOptions): ChildProcess {
  const { fork }: typeof import('node:child_process') = load('node:child_process')
  const loader =
    moduleExtension === '.ts' ? ['--import', pathToFileURL(load.resolve('tsx')).href] : []
  const execArgv = [...loader, ...(options.execArgv ?? [])]
  return fork(fileOf(module), args, { serialization: 'advanced', ...options, execArgv })
}

function fileOf(module: string): string {
  return join(/* turbopackIgnore: true */ libraryRoot, module + moduleExtension)
}
