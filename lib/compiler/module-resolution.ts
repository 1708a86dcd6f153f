import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from 'esbuild'
import { libraryRoot, moduleExtension, packageRoot } from '../core/package-root.ts'
import { projectRoot } from '../core/project-folders.ts'
import { pageModules } from '../protocol/components.ts'

const primitivesFolder = join(/* turbopackIgnore: true */ packageRoot, 'components', 'ui')
const uiModule = join(/* turbopackIgnore: true */ libraryRoot, 'ui', `index${moduleExtension}`)
export const utilsModule = join(/* turbopackIgnore: true */ libraryRoot, `utils${moduleExtension}`)
const primitivePrefix = '@/components/ui/'

/** Marks a resolution that this plugin asked for, and so must not answer. */
const nested = { nested: true }

/** The source file of one of our primitives, such as `button`. */
export function primitivePath(name: string): string {
  return join(/* turbopackIgnore: true */ primitivesFolder, `${name}.tsx`)
}

export function primitiveNames(): string[] {
  return readdirSync(primitivesFolder)
    .filter((file) => /^[\w-]+\.tsx$/.test(file))
    .map((file) => file.slice(0, -'.tsx'.length))
}

/** Decides what the imports of the component `entry` mean. */
export function componentImports(entry: string): Plugin {
  return {
    name: 'component-imports',
    setup(build) {
      build.onResolve({ filter: /^react(-dom)?($|\/)/ }, ({ path }) =>
        pageModules.some((name) => name === path) ? { path, external: true } : undefined,
      )
      build.onResolve({ filter: /^(flowhost\/ui|@llamaindex\/chat-ui(\/widgets)?)$/ }, () => ({
        path: uiModule,
      }))
      build.onResolve(
        { filter: /^flowhost(\/(workflows?|agent|rag|testing|compat))?$/ },
        ({ path }) =>
          refusal(`"${path}" runs on the server. Import from "flowhost/ui", or use "import type".`),
      )
      build.onResolve({ filter: /^@\// }, (args) =>
        args.pluginData === nested ? undefined : resolveAlias(build, args, entry),
      )
    },
  }
}

/** `@/` is the project: its own file wins, and ours fill in for what it lacks. */
async function resolveAlias(
  build: PluginBuild,
  args: OnResolveArgs,
  entry: string,
): Promise<OnResolveResult | undefined> {
  const { path, importer, kind } = args
  const isUtils = /^@\/lib\/utils(\.ts)?$/.test(path)
  const pageUtils = { path: '@/lib/utils', external: true }
  if (isUtils && dirname(importer) === primitivesFolder) return pageUtils

  const primitive = path.startsWith(primitivePrefix)
    ? path.slice(primitivePrefix.length).replace(/\.tsx$/, '')
    : undefined
  const candidates = [
    { path, resolveDir: args.resolveDir },
    { path: `.${path.slice(1)}`, resolveDir: projectRoot() },
    ...(primitive ? [{ path: `./ui/${primitive}`, resolveDir: dirname(entry) }] : []),
  ]
  for (const { path: candidate, resolveDir } of candidates) {
    const found = await build.resolve(candidate, { importer, kind, resolveDir, pluginData: nested })
    if (found.errors.length > 0) continue
    const isOurUtils = found.path === utilsModule
    return isOurUtils ? pageUtils : { path: found.path }
  }

  if (isUtils) return pageUtils
  if (!primitive) return undefined
  const names = primitiveNames()
  if (names.includes(primitive)) return { path: primitivePath(primitive) }
  return refusal(
    `Could not resolve "${path}". Add components/ui/${primitive}.tsx, or use one of: ${names.join(', ')}`,
  )
}

function refusal(text: string): OnResolveResult {
  return { errors: [{ text }] }
}
