import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build, type Plugin } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const folder = join(root, '.cache', 'programs')

/** The library finds its workers and its page from its own place, so each file keeps its URL. */
const keepUrls: Plugin = {
  name: 'keep-urls',
  setup(plugin) {
    plugin.onLoad({ filter: /\.m?ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8')
      const url = JSON.stringify(pathToFileURL(path).href)
      // Not in quotes, where it is text about a user's code.
      return { contents: source.replace(/(?<!['"`])import\.meta\.url/g, url), loader: 'ts' }
    })
  },
}

/**
 * Joins a TypeScript program and the library into a few files for plain Node, and gives its entry.
 * That starts in a third of the time that tsx takes to load the library file by file.
 */
export async function bundleProgram(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    outdir: folder,
    write: false,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: `node${process.versions.node}`,
    packages: 'external',
    tsconfig: join(root, 'tsconfig.json'),
    keepNames: true,
    entryNames: 'entry-[hash]',
    plugins: [keepUrls],
  })
  mkdirSync(folder, { recursive: true })
  for (const { path, contents } of outputFiles) {
    // Another test's process may be reading the same file.
    writeFileSync(`${path}.${process.pid}`, contents)
    renameSync(`${path}.${process.pid}`, path)
  }
  return outputFiles.find(({ path }) => basename(path).startsWith('entry-'))!.path
}
