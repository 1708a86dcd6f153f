import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { runCommand } from '../../../test/run-command.ts'
import { temporaryFolder, temporaryProject } from '../../../test/temporary-folder.ts'
import { packageRoot } from '../../core/package-root.ts'
import { Sqlite } from '../../core/sqlite.ts'
import { readManifest } from '../manifest.ts'
import { ejectProject } from './eject-project.ts'
import { ejectCommand } from './eject.ts'

const entry = `import { ChatServer } from 'flowhost'\n`
const read = (path: string) => readFileSync(join('next', path), 'utf8')
const list = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()

async function eject(files: Record<string, string>, manifest: object = { type: 'module' }) {
  temporaryProject({ 'package.json': JSON.stringify(manifest), 'index.ts': entry, ...files })
  await runCommand(ejectCommand())
}

describe('the target', () => {
  it.each([
    ['next', /not an empty folder/],
    ['next/.keep', /not an empty folder/],
    ['data/next', /inside data/],
  ])('cannot be %s, and nothing is changed', async (dir, message) => {
    const before = list(temporaryProject({ 'index.ts': entry, 'next/.keep': '' }))
    await expect(runCommand(ejectCommand(), dir)).rejects.toThrow(message)
    expect(list('.')).toEqual(before)
  })

  it('is left as it was when a copy fails', async () => {
    temporaryProject({ 'index.ts': entry, 'storage/chats.db': 'SQLite format 3\0 and no more' })
    mkdirSync('empty')
    await expect(runCommand(ejectCommand(), 'empty')).rejects.toThrow(/database/)
    await expect(runCommand(ejectCommand(), 'a/b')).rejects.toThrow(/database/)
    expect([list('empty'), existsSync('a')]).toEqual([[], false])
  })

  it('is not made outside a project', async () => {
    temporaryProject({ 'index.ts': 'console.log(1)' })
    await expect(runCommand(ejectCommand())).rejects.toThrow(/--entry/)
  })
})

describe('sources', () => {
  it('move under app/api/chat, with every import naming its file', async () => {
    await eject({
      'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '~/*': ['./src/*'] } } }),
      'index.ts': `${entry}import './src/app/workflow.js'\nconst workflowFile = 'src/app/workflow.ts'`,
      'src/app/workflow.ts': [
        `// import './unused'`,
        `const quote = /['"]/`,
        `import type {\n  Shape,\n} from '~/shape'`,
        `export * from '../../components/schema'`,
        `await import('../tools')`,
      ].join('\n'),
      'src/app/unused.ts': '',
      'src/shape.ts': '',
      'src/tools/index.ts': `import prices from './prices.json'`,
      'src/tools/prices.json': '{}',
      'components/schema.ts': '',
      'components/card.tsx': `import '../src/shape'\nimport '@/components/ui/card'`,
    })
    expect(list('next/app/api/chat').filter((path) => path.includes('.'))).toEqual([
      'index.ts',
      'route.ts',
      'src/app/workflow.ts',
      'src/shape.ts',
      'src/tools/index.ts',
      'src/tools/prices.json',
    ])
    expect(read('app/api/chat/index.ts')).toContain(`File = 'app/api/chat/src/app/workflow.ts'`)
    expect(read('app/api/chat/src/app/workflow.ts').match(/'\.\.[^']+'/g)).toEqual([
      "'../shape.ts'",
      "'../../../../../components/schema.ts'",
      "'../tools/index.ts'",
    ])
    expect(read('components/card.tsx')).toBe(
      `import '../app/api/chat/src/shape.ts'\nimport '@/components/ui/card'`,
    )
  })

  it('become no routes, and replace no file of the app', async () => {
    await eject({
      'index.ts': `${entry}import './route'`,
      'route.ts': 'mine',
      'components/card.tsx': `import '@/components/ui/button'`,
      'components/ui/button.tsx': 'mine',
    })
    expect(read('app/api/chat/_workflow/route.ts')).toBe('mine')
    expect(read('app/_server/entry.ts')).toContain("'@/app/api/chat/_workflow/index.ts'")
    expect(read('components/ui/button.tsx')).toContain('buttonVariants')
    expect(read('components/card.tsx')).toContain('_workflow/components/ui/button.tsx')
  })

  it('still find the files that they read', async () => {
    await eject({
      'index.ts': `${entry}import './src/a'\nconst componentsDir = 'widgets'`,
      'src/a.ts': `read(__dirname + '/near.md')\nread(new URL('../prompts/far.md', import.meta.url))`,
      'src/near.md': 'near',
      'prompts/far.md': 'far',
      'widgets/chart.tsx': 'chart',
      'notes.txt': '',
    })
    expect(['src/near.md', 'prompts/far.md', 'widgets/chart.tsx'].map(read)).toEqual([
      'near',
      'far',
      'chart',
    ])
    expect(existsSync('next/notes.txt')).toBe(false)
    expect(read('app/api/chat/src/a.ts').split('\n')).toEqual([
      "import { pathToFileURL } from 'node:url'",
      "read(`${process.cwd()}/src` + '/near.md')",
      "read(new URL('../prompts/far.md', pathToFileURL(`${process.cwd()}/src/a.ts`).href))",
    ])
  })

  it('follow no import that stands in a string, and may lie beside code that does not parse', async () => {
    const prompt = "const prompt = `Write:\nimport chalk from 'chalk'\nimport './example'\n`"
    const warn = vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    const root = temporaryProject({
      'package.json': JSON.stringify({ type: 'module', devDependencies: { chalk: '^5' } }),
      'index.ts': `${entry}${prompt}\nreaddir('samples')`,
      'example.ts': '',
      'samples/broken.ts': 'const {{name}} = (',
    })
    await ejectProject({ root, entry: join(root, 'index.ts') }, join(root, 'next'))
    expect(read('app/api/chat/index.ts')).toContain(prompt)
    expect(existsSync('next/app/api/chat/example.ts')).toBe(false)
    expect(readManifest('next').dependencies).not.toHaveProperty('chalk')
    expect(read('samples/broken.ts')).toBe('const {{name}} = (')
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/^samples.broken.ts .*does not parse/))
  })

  it('stay CommonJS if they were', async () => {
    await eject({ 'index.ts': `${entry}import './old'`, 'old.js': 'module.exports = 1' }, {})
    expect(read('app/api/chat/index.ts')).toContain("'./old.cjs'")
    expect(read('app/api/chat/old.cjs')).toBe('module.exports = 1')
  })
})

it('carries dependencies over, under an alias where the app needs another major', async () => {
  await eject(
    { 'index.ts': `${entry}import 'zod/v3'\nimport 'canvas'\nimport 'local'` },
    {
      dependencies: { flowhost: 'file:flowhost.tgz', zod: '^3.25.0', local: 'file:./local' },
      devDependencies: { canvas: '^3.0.0', vitest: '^3.0.0', typescript: '^5.0.0' },
    },
  )
  const { dependencies, devDependencies } = readManifest('next')
  const ours = readManifest(packageRoot)
  expect(dependencies).toEqual({
    ...ours.dependencies,
    'zod-v3': 'npm:zod@^3.25.0',
    local: 'file:../local',
    canvas: '^3.0.0',
  })
  expect(devDependencies).toMatchObject({
    vitest: '^3.0.0',
    typescript: ours.devDependencies?.typescript,
  })
  expect(read('app/api/chat/index.ts')).toContain("'zod-v3/v3'")
  expect(read('next.config.mjs')).toContain("serverExternalPackages: ['canvas', 'local', 'zod-v3']")
})

it('copies committed state from an open database, with its leases ended', async () => {
  const documents = temporaryFolder({ 'a.md': 'linked' })
  temporaryProject({ 'index.ts': entry, '.env': 'KEY=1', 'output/b.md': 'made' })
  symlinkSync(documents, 'data')
  const live = new Sqlite('storage/chats.db')
  onTestFinished(() => live.close())
  live.useWriteAheadLog()
  live.exec(`
    CREATE TABLE flowhost_instances AS SELECT 'holder' AS id;
    CREATE TABLE chats AS SELECT 'committed' AS title;
    BEGIN; INSERT INTO chats VALUES ('half written')`)
  await runCommand(ejectCommand())

  expect(['.env', 'data/a.md', 'output/b.md'].map(read)).toEqual(['KEY=1', 'linked', 'made'])
  expect(list('next/storage')).toEqual(['chats.db'])
  const copy = new Sqlite('next/storage/chats.db')
  onTestFinished(() => copy.close())
  expect(copy.all('SELECT * FROM chats')).toEqual([{ title: 'committed' }])
  expect(copy.all('SELECT * FROM flowhost_instances')).toEqual([])
  expect(live.all('SELECT * FROM flowhost_instances')).toHaveLength(1)
})

it("ejects the checkout's app without its tests, tools or command", async () => {
  const target = temporaryFolder()
  await ejectProject({ root: packageRoot, entry: join(packageRoot, 'index.ts') }, target)
  const paths = list(target)
  expect(paths).toContain('app/api/chat/workflows/digest.ts')
  expect(
    paths.filter((path) => /\.test[.-]|fixtures|^(lib\/cli|bin|docs|templates)\b/.test(path)),
  ).toEqual([])
  expect(readManifest(target).devDependencies).not.toHaveProperty('vitest')

  const aliases = (folder: string) =>
    readFileSync(join(folder, 'next.config.mjs'), 'utf8').match(/.*browser: .*/g)
  expect(aliases(target)).toEqual(aliases(packageRoot))
})
