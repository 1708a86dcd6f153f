import { readFile } from 'node:fs/promises'
import { isBuiltin } from 'node:module'
import { dirname, extname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Loader, Plugin } from 'esbuild'
import { projectRoot } from '../core/project-folders.ts'
import { runningLibrary } from './running-library.ts'
import { isInstalled, type SourceFiles } from './source-files.ts'
import { loadEsbuild } from './toolchain.ts'

export interface WorkflowBundle {
  /** An ES module that can be imported from any folder. */
  code: string
  /** Its sources are relative to the project's root. */
  sourceMap: string
}

/** Marks a resolution that a plugin asked for, and so must not answer. */
const nested = { nested: true }

/**
 * Joins the workflow file and the project's files that it imports into one module, since Node
 * never loads a file twice. Packages stay outside. Throws esbuild's failure.
 */
export async function bundleWorkflow(
  path: string,
  sources: SourceFiles,
  unsavedContent?: string,
): Promise<WorkflowBundle> {
  const { outputFiles } = await loadEsbuild().build({
    entryPoints: [path],
    absWorkingDir: projectRoot(),
    outfile: join(/* turbopackIgnore: true */ projectRoot(), 'workflow.mjs'),
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: `node${process.versions.node}`,
    // Packages must resolve to the files that Node picks, or they would be loaded a second time.
    conditions: [],
    mainFields: ['main'],
    // Steps and tools may be named after their functions.
    keepNames: true,
    sourcemap: 'external',
    sourcesContent: false,
    define: {
      'import.meta': '__fileMeta',
      __dirname: '__fileMeta.dirname',
      __filename: '__fileMeta.filename',
    },
    banner: {
      js: `import { createRequire as __createRequire } from 'node:module';
const __fileMeta = ${fileMeta(path)}, require = __createRequire(__fileMeta.url);`,
    },
    logLevel: 'silent',
    plugins: [
      sources.plugin,
      runningLibrary,
      projectFiles(path, unsavedContent),
      installedPackages,
    ],
  })
  const output = (extension: string): string =>
    outputFiles.find((file) => extname(file.path) === extension)?.text ?? ''
  return { code: output('.mjs'), sourceMap: output('.map') }
}

const installedPackages: Plugin = {
  name: 'installed-packages',
  setup(build) {
    build.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === nested || kind === 'entry-point' || isBuiltin(path)) return undefined
      const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: nested })
      if (!isInstalled(found.path) || !/\.([cm]?js|node)$/.test(found.path)) return undefined
      const location = kind.startsWith('require') ? found.path : pathToFileURL(found.path).href
      return { path: location, external: true }
    })
  },
}

/** Reads the unsaved entry, and keeps each file's `import.meta` and `__dirname` its own. */
function projectFiles(entry: string, unsavedContent: string | undefined): Plugin {
  return {
    name: 'project-files',
    setup(build) {
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: 'file' }, async ({ path }) => {
        const text = (path === entry ? unsavedContent : undefined) ?? (await readFile(path, 'utf8'))
        const loader = extname(path).replace(/^\.[cm]?/, '') as Loader
        const asksWhereItIs =
          text.includes('import.meta') || (loader !== 'js' && /__(dir|file)name/.test(text))
        // Imports are hoisted, so at the end this one works and moves no line.
        const meta = `\nimport __fileMeta from ${JSON.stringify(`file-meta:${path}`)}`
        return { contents: asksWhereItIs ? text + meta : text, loader }
      })
      build.onResolve({ filter: /^file-meta:/ }, ({ path }) => ({
        path: path.slice('file-meta:'.length),
        namespace: 'file-meta',
      }))
      build.onLoad({ filter: /./, namespace: 'file-meta' }, ({ path }) => ({
        contents: `export default ${fileMeta(path)}`,
      }))
    },
  }
}

function fileMeta(path: string): string {
  return JSON.stringify({ url: pathToFileURL(path).href, filename: path, dirname: dirname(path) })
}
