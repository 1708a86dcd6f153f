import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { bundleProgram } from './bundle-program.ts'
import { startScriptedModel } from './scripted-model.ts'
import { temporaryFolder } from './temporary-folder.ts'
import { typeErrors } from './type-errors.ts'

/**
 * Every `ts` block of these pages is a whole module. It is type-checked and, unless its fence says
 * `ts no-run`, run against a scripted model. A line that ends in `// => text` must print that text.
 */
const pages = [
  'workflows',
  'agents',
  'tools',
  'models',
  'mounting',
  'testing',
  'waiting',
  'company',
]

interface Sample {
  /** The page and the line of its fence, as in `workflows-12`. */
  name: string
  code: string
  runs: boolean
}

const root = fileURLToPath(new URL('..', import.meta.url))
const samples = pages.flatMap(samplesOf)
let folder: string

function samplesOf(page: string): Sample[] {
  const text = readFileSync(join(root, 'docs', `${page}.md`), 'utf8')
  return [...text.matchAll(/^```ts( no-run)?\n([^]*?)^```$/gm)].map((match) => ({
    name: `${page}-${text.slice(0, match.index).split('\n').length}`,
    code: match[2] ?? '',
    runs: match[1] === undefined,
  }))
}

/** Runs a script with Node and returns what it printed. A failure shows that too. */
async function node(
  args: string[],
  cwd: string,
  env: Record<string, string> = {},
): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, timeout: 240_000 }
  const { stdout } = await promisify(execFile)(process.execPath, args, options).catch(
    (error: Error & { stdout: string }) => expect.unreachable(`${error.message}\n${error.stdout}`),
  )
  return stdout
}

beforeAll(() => {
  // Inside the project, so that the samples find its packages.
  mkdirSync(join(root, '.cache'), { recursive: true })
  folder = mkdtempSync(join(root, '.cache', 'docs-samples-'))
  for (const { name, code } of samples) writeFileSync(join(folder, `${name}.mts`), code)
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { incremental: false, moduleDetection: 'force' },
    files: samples.map(({ name }) => `${name}.mts`),
    include: [],
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config))
})

afterAll(() => rmSync(folder, { recursive: true, force: true }))

it.each(pages)('finds samples to run in docs/%s.md', (page) => {
  expect(samples.filter(({ name, runs }) => runs && name.startsWith(page))).not.toEqual([])
})

it('type-checks every sample', { timeout: 300_000 }, () => {
  expect(typeErrors(join(folder, 'tsconfig.json'))).toBe('')
})

it.each(samples.filter(({ runs }) => runs))('runs $name', async ({ name, code }) => {
  const model = await startScriptedModel(() => 'A cria is a young llama.')
  onTestFinished(() => model.close())
  const program = await bundleProgram(join(folder, `${name}.mts`))
  const printed = await node([program], temporaryFolder(), {
    OPENAI_BASE_URL: model.url,
    MODEL: 'scripted',
    FORCE_COLOR: '0',
  })
  for (const [, promised] of code.matchAll(/\/\/ => (.+)$/gm)) expect(printed).toContain(promised)
})
