// Builds the Next app, and unless `--app` is given, the library. What is up to date is skipped.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { runTool } from './run-tool.ts'

const settings = ['package-lock.json', 'tsconfig.json']

function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path)
    .filter((name) => !/\.test(-d)?\.tsx?$|^fixtures$/.test(name))
    .sort()
    .flatMap((name) => filesIn(join(path, name)))
}

function buildIfChanged(label: string, output: string, inputs: string[], build: () => void): void {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file))
  const digest = hash.digest('hex')
  const stamp = join(output, 'sources.sha256')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  console.log(`Building ${label}…`)
  build()
  writeFileSync(stamp, digest)
}

function buildPage(): void {
  runTool('next/dist/bin/next', ['build'], { env: { NEXT_TELEMETRY_DISABLED: '1' }, quiet: true })
  // Next reaches a package that it does not bundle through a link here, and npm packs no links.
  const links = existsSync('.next/node_modules') ? readdirSync('.next/node_modules') : []
  if (links.length === 0) return
  console.error(`The build would fail once installed. Keep these out of app/: ${links.join(', ')}`)
  process.exit(1)
}

/**
 * Node spends more time finding 400 small modules than running them, so the entry points are
 * joined into a few. Workers and the compiler still load the single files.
 */
function joinModules(): void {
  buildSync({
    entryPoints: [
      'dist/lib/index.js',
      ...['workflow', 'agent', 'rag', 'testing', 'compat'].map(
        (name) => `dist/lib/${name}/index.js`,
      ),
      'dist/lib/cli/main.js',
      // It finds the package from its own place. As an entry it lands in a chunk, one folder deep.
      'dist/lib/core/package-root.js',
    ],
    outdir: 'dist/lib',
    chunkNames: 'chunks/[name]-[hash]',
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  })
}

buildIfChanged(
  'the chat page',
  '.next',
  [...settings, 'app', 'components/ui', 'lib', 'next.config.mjs', 'postcss.config.mjs', 'proxy.ts'],
  buildPage,
)

if (!process.argv.includes('--app')) {
  buildIfChanged(
    'the library',
    'dist',
    [...settings, 'tsconfig.build.json', 'lib', 'workflows'],
    () => {
      rmSync('dist', { recursive: true, force: true })
      runTool('typescript/lib/tsc.js', ['--project', 'tsconfig.build.json'])
      joinModules()
    },
  )
}
