import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { text } from 'node:stream/consumers'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { runCommand } from '../../test/run-command.ts'
import { startScriptedModel } from '../../test/scripted-model.ts'
import { embedWords } from '../../test/scripted-reply.ts'
import { found, sections } from '../../test/sync-conformance.ts'
import { temporaryFolder, temporaryProject } from '../../test/temporary-folder.ts'
import { loadIndexFromStorage, openIndex } from '../rag/indexing/index.ts'
import { ingestCommand } from './ingest.ts'
import { searchCommand } from './search.ts'

const program = fileURLToPath(new URL('fixtures/ingest-program.ts', import.meta.url))
const loader = pathToFileURL(createRequire(program).resolve('tsx')).href

function ingestElsewhere(args: string[], env: object = {}): ChildProcess {
  const child = spawn(process.execPath, ['--import', loader, program, '--json', ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

const reportOf = async (child: ChildProcess): Promise<{ indexed: number }> =>
  JSON.parse(await text(child.stdout!))

it('shares the work with a second process, and an open index sees the result', async () => {
  temporaryProject({ 'data/a.txt': 'apple', 'more/b.md': sections('apple', 200) })
  await openIndex()
  expect(await found('apple')).toHaveLength(1)
  const reports = await Promise.all(
    [ingestElsewhere(['more']), ingestElsewhere(['more'])].map(reportOf),
  )
  expect(reports.map(({ indexed }) => indexed).sort()).toEqual([0, 1])
  expect(await found('apple')).toHaveLength(201)
})

it('continues after it is killed', async () => {
  temporaryProject({ 'data/a.md': sections('apple', 100) })
  const server = await startScriptedModel([], {
    embed(texts, index) {
      if (index === 1) first.kill('SIGKILL')
      return texts.map(embedWords)
    },
  })
  onTestFinished(() => server.close())
  const env = { OPENAI_BASE_URL: server.url, EMBEDDING_MODEL: 'words' }
  const first = ingestElsewhere([], env)
  await once(first, 'exit')

  expect(await reportOf(ingestElsewhere([], env))).toMatchObject({ indexed: 1 })
  expect(server.embeddingRequests.map(({ input }) => input.length)).toEqual([64, 36, 36])
  expect(await found('apple')).toHaveLength(100)
})

it("uses the project's own root and readers", async () => {
  const library = JSON.stringify(fileURLToPath(new URL('../index.ts', import.meta.url)))
  temporaryProject({
    'support/data/a.txt': 'apple',
    'package.json': '{ "type": "module" }',
    'index.ts': `import { ChatServer, createWorkflow, registerReader } from ${library}
      registerReader('.txt', () => ({ text: 'lemon', metadata: { team: 'it' } }))
      await new ChatServer({ workflow: () => createWorkflow(), root: 'support' }).start()`,
  })
  expect(await reportOf(ingestElsewhere(['--rebuild']))).toMatchObject({ indexed: 1 })
  const index = await loadIndexFromStorage({ persistDir: 'support/storage/data-index' })
  const [hit] = await index.asRetriever().retrieve('lemon')
  expect(hit?.node.metadata).toMatchObject({ team: 'it', file_path: 'data/a.txt' })
})

it('refuses a folder that does not exist', async () => {
  temporaryProject()
  await expect(runCommand(ingestCommand(), 'dtaa')).rejects.toThrow(/no folder .*dtaa/)
})

it('indexes a folder outside the project, which search then shows', async () => {
  const outside = temporaryFolder({ 'a.txt': 'A red\tapple.', 'b.txt': 'An old apple.' })
  temporaryProject()
  expect(await runCommand(ingestCommand(), outside)).toContain('2 indexed')

  const json = await runCommand(searchCommand(), 'apple', '--filter', 'file_name=b.txt', '--json')
  const metadata = { file_name: 'b.txt', file_path: `${outside}/b.txt` }
  expect(JSON.parse(json)).toEqual([
    { id: expect.any(String), score: expect.any(Number), text: 'An old apple.', metadata },
  ])
  expect(await runCommand(searchCommand(), 'red', 'apple', '-k', '1')).toMatch(
    /^1\. .*a\.txt.*\n +A red apple\.$/,
  )
  expect(await runCommand(searchCommand(), 'quokka')).toBe('No passage matches.')
})
