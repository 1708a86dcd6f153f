import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { packageRoot } from '../core/package-root.ts'
import { scopeSelector } from '../protocol/components.ts'
import {
  browserTargets,
  loadClassScanner,
  loadEsbuild,
  loadTailwind,
  providedPackagePaths,
} from './toolchain.ts'

/**
 * The CSS for the Tailwind classes that occur in `source`, with the page's tokens and dark mode.
 *
 * With a `scope`, it is an addition to the page that applies only inside that scope's elements.
 * Unscoped, its `.hidden` would come after the page's `.md:flex` and win everywhere. Without a
 * `scope`, it is a whole sheet for a document of its own.
 */
export async function generateCss(
  source: string,
  { scope }: { scope?: string } = {},
): Promise<string> {
  const input = scope
    ? `@reference './globals.css';
       @layer utilities { :where(${scopeSelector(scope)}) { @tailwind utilities; } }`
    : `@import './globals.css';`

  // A Tailwind compiler remembers every class that it has seen, so each sheet gets a new one.
  const compiler = await loadTailwind().compile(input, {
    base: join(/* turbopackIgnore: true */ packageRoot, 'app'),
    loadStylesheet,
    loadModule,
  })
  const { Scanner } = loadClassScanner()
  const classes = new Scanner({}).scanFiles([{ content: source, extension: 'jsx' }])
  const { code } = await loadEsbuild().transform(compiler.build(classes), {
    loader: 'css',
    minify: true,
    legalComments: 'none',
    target: browserTargets,
  })
  return code
}

async function loadStylesheet(id: string, base: string) {
  const path = id.startsWith('.')
    ? resolve(/* turbopackIgnore: true */ base, id)
    : packageStylesheet(id)
  // Sheets that only the page's build needs are not installed, and define no classes.
  if (!path) return { path: id, base, content: '' }
  return { path, base: dirname(path), content: await readFile(path, 'utf8') }
}

function packageStylesheet(id: string): string | undefined {
  const file = id.endsWith('.css') ? id : `${id}/index.css`
  return providedPackagePaths()
    .map((folder) => join(/* turbopackIgnore: true */ folder, file))
    .find((path) => existsSync(path))
}

/** Loads a `@plugin` that an ejected project has added. */
async function loadModule(id: string, base: string) {
  const load = createRequire(join(/* turbopackIgnore: true */ base, 'globals.css'))
  const plugin = load(id)
  return { path: id, base, module: plugin.default ?? plugin }
}
