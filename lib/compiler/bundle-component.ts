import { basename, dirname, extname } from 'node:path'
import type { BuildOptions, Loader, Plugin } from 'esbuild'
import { projectRoot } from '../core/project-folders.ts'
import type { CodeProblem, ComponentBundle } from '../protocol/components.ts'
import { componentImports } from './module-resolution.ts'
import { buildProblems } from './problems.ts'
import { contentHash, type SourceFiles } from './source-files.ts'
import { generateCss } from './tailwind.ts'
import { browserTargets, loadEsbuild, providedPackagePaths } from './toolchain.ts'
import { usedIcons } from './used-icons.ts'

export interface BundleOptions {
  /** Stands in for the file, which then need not exist and has no neighbours to import. */
  content?: string
  /** Keeps names and layout, for the browser's debugger. */
  readable?: boolean
  /** Learns which files the component is made of. */
  sources?: SourceFiles
}

const entryName = '<entry>'
const noDefaultExport =
  'There is no default export. Write: export default function Name({ events }) { … }'
const inlinedAssets = ['.avif', '.gif', '.jpeg', '.jpg', '.png', '.svg', '.webp', '.woff', '.woff2']

const browserBuild = {
  bundle: true,
  write: false,
  outdir: 'out',
  format: 'cjs',
  platform: 'browser',
  target: browserTargets,
  supported: { 'dynamic-import': false },
  charset: 'utf8',
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  // Components written for @llamaindex/server may use React without importing it.
  banner: { js: 'var React = require("react");' },
  loader: {
    '.js': 'jsx',
    ...Object.fromEntries(
      inlinedAssets.map((extension): [string, Loader] => [extension, 'dataurl']),
    ),
  },
  logLevel: 'silent',
} satisfies BuildOptions

/** Compiles the component at `path`, with its imports and its Tailwind classes, for the page. */
export async function bundleComponent(
  path: string,
  { content, readable = false, sources }: BundleOptions = {},
): Promise<ComponentBundle | { problems: CodeProblem[] }> {
  try {
    const { outputFiles, metafile } = await loadEsbuild().build({
      ...browserBuild,
      // Through this entry, a missing default export is an error and other exports are dropped.
      stdin: {
        contents: `export { default } from ${JSON.stringify(path)}`,
        sourcefile: entryName,
        resolveDir: projectRoot(),
      },
      metafile: true,
      absWorkingDir: projectRoot(),
      nodePaths: providedPackagePaths(),
      minify: !readable,
      plugins: [
        ...(sources ? [sources.plugin] : []),
        ...(content === undefined ? [] : [unsavedFile(path, content)]),
        componentImports(path),
        usedIcons,
      ],
    })
    // A file with no imports or exports passes as CommonJS, which always has a default export.
    const component = metafile.inputs[entryName]?.imports[0]?.path ?? ''
    if (metafile.inputs[component]?.format !== 'esm') {
      return { problems: [{ file: basename(path), message: noDefaultExport }] }
    }
    const output = (extension: string): string =>
      outputFiles.find((file) => extname(file.path) === extension)?.text ?? ''

    const code = output('.js')
    const scope = contentHash(code)
    return { code, scope, css: (await generateCss(code, { scope })) + output('.css') }
  } catch (failure) {
    return { problems: buildProblems(failure).map((problem) => explained(problem, path)) }
  }
}

function unsavedFile(path: string, contents: string): Plugin {
  return {
    name: 'unsaved-file',
    setup(build) {
      build.onResolve({ filter: /\.[jt]sx$/ }, (args) =>
        args.path === path ? { path } : undefined,
      )
      build.onResolve({ filter: /^[./]/ }, ({ importer }) =>
        importer === path
          ? { errors: [{ text: 'The component must be a single file.' }] }
          : undefined,
      )
      const file = {
        contents,
        loader: 'default',
        resolveDir: dirname(path),
        pluginData: 'unsaved',
      } as const
      build.onLoad({ filter: /\.[jt]sx$/ }, (args) => (args.path === path ? file : undefined))
    },
  }
}

function explained(problem: CodeProblem, path: string): CodeProblem {
  if (!problem.file?.endsWith(entryName)) return problem
  const message = problem.message.startsWith('No matching export')
    ? noDefaultExport
    : problem.message
  return { file: basename(path), message }
}
