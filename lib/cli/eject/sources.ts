import { readFile } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import type { PluginBuild } from 'esbuild'
import { loadEsbuild } from '../../compiler/toolchain.ts'
import { packageRoot } from '../../core/package-root.ts'
import { readCode, type SourceCode } from './source-code.ts'
import { isCode } from './syntax-tree.ts'

export interface Source {
  /** Missing for a file that is not code, such as JSON. */
  code?: SourceCode
  /** The project's files that it imports, by the specifier that names each. */
  imports: Map<string, string>
}

/** By absolute path. */
export type Sources = Map<string, Source>

export const readyWorkflowsFolder = join(packageRoot, 'workflows')

/** The ejected project has these under the same names. */
const provided = /^(flowhost(?!\/workflows$)|@llamaindex\/chat-ui)(\/|$)/

/** `entries` and all that they import, but for packages and what `isSkipped` names. */
export async function findSources(
  root: string,
  entries: string[],
  isSkipped: (path: string) => boolean,
): Promise<Sources> {
  const sources: Sources = new Map()

  async function visit(build: PluginBuild, path: string): Promise<void> {
    if (sources.has(path) || isSkipped(path)) return
    const code = isCode(path) ? readCode(path, await readFile(path, 'utf8')) : undefined
    const imports = new Map<string, string>()
    sources.set(path, { code, imports })
    for (const { text, isImport } of code?.literals ?? []) {
      const target = isImport ? await resolveImport(build, root, text, path) : undefined
      if (!target) continue
      imports.set(text, target)
      await visit(build, target)
    }
  }

  // Nothing is built. esbuild lends its resolver, which follows tsconfig.json as tsx does.
  const setup = (build: PluginBuild): void =>
    build.onStart(async () => {
      for (const entry of entries) await visit(build, entry)
    })
  await loadEsbuild().build({
    stdin: { contents: '' },
    bundle: true,
    write: false,
    platform: 'node',
    logLevel: 'silent',
    // A linked package then stays a package.
    preserveSymlinks: true,
    plugins: [{ name: 'sources', setup }],
  })
  return sources
}

async function resolveImport(
  build: PluginBuild,
  root: string,
  specifier: string,
  importer: string,
): Promise<string | undefined> {
  if (provided.test(specifier)) return undefined
  if (specifier === 'flowhost/workflows') return join(readyWorkflowsFolder, 'index.ts')
  const options = { kind: 'import-statement', importer, resolveDir: dirname(importer) } as const
  let found = await build.resolve(specifier, options)
  if (!found.path) found = await build.resolve(`${specifier}.d.ts`, options)
  // In a component, `@/` is the project even where no tsconfig.json says so.
  if (!found.path && specifier.startsWith('@/')) {
    found = await build.resolve(join(root, specifier.slice(2)), options)
  }
  const { path, external } = found
  if (!path || external) return undefined
  const isInstalled = path.split(sep).includes('node_modules')
  return isInstalled && !path.startsWith(readyWorkflowsFolder + sep) ? undefined : path
}
