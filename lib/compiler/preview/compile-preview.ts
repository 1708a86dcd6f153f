import { readFile } from 'node:fs/promises'
import type { Message } from 'esbuild'
import { FlowhostError } from '../../core/error.ts'
import { primitiveNames, primitivePath } from '../module-resolution.ts'
import { isBuildFailure } from '../problems.ts'
import { generateCss } from '../tailwind.ts'
import { browserTargets, loadEsbuild } from '../toolchain.ts'
import { bundleLibraries } from './libraries.ts'
import type { CompiledPreview } from './messages.ts'

const sourcefile = 'previewed.tsx'

/** The Tailwind sheet of a page, or the script and the sheet of a React component. */
export async function compilePreview(
  language: 'html' | 'react',
  code: string,
): Promise<CompiledPreview> {
  if (language === 'html') return { css: await generateCss(code) }

  const script = await compileComponent(code).catch((error: unknown) => {
    throw isBuildFailure(error)
      ? new FlowhostError('compile_failed', describe(error.errors))
      : error
  })
  return { script, css: await generateCss(code + (await primitivesUsedBy(code))) }
}

/**
 * The code is only translated, and its libraries are bundled apart from it. It must never pass
 * through the bundler, which expands `import('./' + name)` into every file on the disk that
 * matches, without asking any plugin.
 */
async function compileComponent(code: string): Promise<string> {
  const { outputFiles, metafile } = await loadEsbuild().build({
    stdin: { contents: withDefaultExport(code), loader: 'tsx', sourcefile },
    bundle: false,
    format: 'cjs',
    jsx: 'automatic',
    target: browserTargets,
    supported: { 'dynamic-import': false },
    define: { 'process.env.NODE_ENV': '"development"' },
    tsconfigRaw: {},
    metafile: true,
    logLevel: 'silent',
    write: false,
  })
  const body = outputFiles.map(({ text }) => text).join('')
  const imports = Object.values(metafile.outputs).flatMap(({ imports }) =>
    imports.map(({ path }) => path),
  )
  const libraries = await bundleLibraries([...new Set(imports)], iconsUsedBy(body))
  const rendersItself = /\bcreateRoot\s*\(/.test(code)
  return `${libraries}
    preview.mount((require, module) => {\n${body}\n}, preview.libraries, ${rendersItself})`
}

/** The icons that are imported by name, or nothing if the code takes the library as a whole. */
function iconsUsedBy(body: string): string[] | undefined {
  if (/(?<!import_lucide_react\d* = )require\("lucide-react"\)/.test(body)) return undefined
  const uses = body.matchAll(/\bimport_lucide_react\d*\.(\w+)/g)
  return [...new Set(Array.from(uses, ([, name = '']) => name))]
}

/** Exports the last component of a snippet that exports nothing. */
function withDefaultExport(code: string): string {
  if (/\bexport\b/.test(code)) return code
  const names = Array.from(
    code.matchAll(/^(?:function|const|class) ([A-Z][a-z]\w*)/gm),
    (match) => match[1],
  )
  const name = names.includes('App') ? 'App' : names.at(-1)
  return name ? `${code}\nexport default ${name}` : code
}

/** Primitives import each other, so the classes of all of them are made. */
async function primitivesUsedBy(code: string): Promise<string> {
  if (!code.includes('@/components/ui/')) return ''
  const sources = primitiveNames().map((name) => readFile(primitivePath(name), 'utf8'))
  return (await Promise.all(sources)).join('\n')
}

function describe(errors: Message[]): string {
  const described = errors.slice(0, 3).map(({ text, location }) => {
    if (location?.file !== sourcefile) return text
    const line = location.lineText.trim().slice(0, 200)
    return `Line ${location.line}, column ${location.column + 1}: ${text}\n    ${line}`.trim()
  })
  return described.join('\n\n')
}
