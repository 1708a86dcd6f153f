import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { type Figure, ratio, show } from '../figures.ts'
import type { Times } from '../reading-process.ts'

const folder = join(process.env.TEST_SHARED_DATA ?? '../shared/data', 'documents')
/** The shared files that both sides can read. */
const kinds = {
  'Word files': 'footnotes.docx handbook.docx strict-format.docx word-sample.docx',
  'PDFs with text':
    'multi-page.pdf table-borderless.pdf table-wide.pdf two-column-faa.pdf usps-mail-standards.pdf',
}

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** As the package is, so that our side does not pay for a TypeScript loader. */
async function compiledProgram(): Promise<string> {
  await build({
    entryPoints: [here('../reading-process.ts')],
    outdir: here('../.cache/reading'),
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  })
  return here('../.cache/reading/reading-process.js')
}

export async function* reading(): AsyncGenerator<Figure> {
  if (!existsSync(folder)) return console.error(`Reading is not measured: ${folder} is missing.`)
  const program = await compiledProgram()
  for (const [kind, list] of Object.entries(kinds)) {
    const names = list.split(' ')
    const paths = names.map((name) => join(folder, name))
    const { stdout } = await promisify(execFile)(process.execPath, [program, ...paths])
    const times: Times[] = JSON.parse(stdout)
    const total = (side: keyof Times): number => times.reduce((sum, each) => sum + each[side], 0)
    const measure = `Reading ${names.length} ${kind}, in total`
    const figure = ratio(measure, [total('ours'), total('theirs')], { of: 'anydoc', atMost: 3 })
    // One file that is slow on either side can decide the total.
    const each = times.map(({ ours, theirs }, at) => `${names[at]} ${show(ours / theirs)} ×`)
    yield { ...figure, result: `${figure.result}; ${each.join(', ')}` }
  }
}
