import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { PassThrough } from 'node:stream'
import { afterEach, expect, it, onTestFinished, vi } from 'vitest'
import { found, sections, upload } from '../../../test/sync-conformance.ts'
import { temporaryFolder, temporaryProject } from '../../../test/temporary-folder.ts'
import { WordEmbedding } from '../../../test/word-embedding.ts'
import { withScope } from '../../core/scope.ts'
import { registerReader } from '../../documents/index.ts'
import { Settings } from '../../llm/settings.ts'
import { EmbeddedVectorStore } from '../stores/index.ts'
import { checkIndex, createAppIndex, type Indexing, startIndexing } from './app-index.ts'
import type { IndexingOptions } from './sync/background-sync.ts'
import { listDocuments } from './document-list.ts'
import { openIndex } from './index.ts'
import { projectIndex } from './project-index.ts'
import { syncDisplay } from './sync/sync-display.ts'

afterEach(() => void (Settings.embedModel = undefined))

function start(options?: IndexingOptions): Indexing {
  const indexing = startIndexing(options)
  onTestFinished(() => indexing.close())
  return indexing
}

it('syncs on the first opening only, outside a server', async () => {
  temporaryProject({ 'data/a.txt': 'apple' })
  const [first, second] = await Promise.all([openIndex(), openIndex()])
  writeFileSync('data/b.txt', 'another apple')
  expect(await openIndex()).toBe(first)
  expect(second).toBe(first)
  expect(await found('apple')).toEqual(['apple'])
})

it('gives each application its own documents and uploads', async () => {
  const vectorStore = new EmbeddedVectorStore()
  const [first, second] = [{ inMemory: true }, { vectorStore }].map((options, number) => {
    const root = temporaryFolder({ 'data/a.txt': `apple ${number}` })
    const app = { root, index: createAppIndex({ root, ...options }) }
    onTestFinished(() => app.index.close())
    return app
  })
  await withScope({ app: first }, () => Promise.all([openIndex(), upload('u', 'b.txt', 'apple')]))
  await withScope({ app: second }, () => startIndexing().firstSync)

  expect(await withScope({ app: first }, () => found('apple', ['u']))).toEqual(['apple', 'apple 0'])
  expect(await withScope({ app: second }, () => found('apple', ['u']))).toEqual(['apple 1'])
  expect(readdirSync(first!.root)).toEqual(['data'])
  expect(await vectorStore.ends()).toHaveLength(1)
})

it('gives advice about settings to the log and the command line, and not to users', async () => {
  temporaryProject({ 'data/a.png': 'picture' })
  vi.stubEnv('OCR_LANGUAGES', 'none')
  onTestFinished(() => void vi.unstubAllEnvs())
  const message = 'Reading a picture needs OCR, which is off.'
  const { skipped } = await projectIndex().sync('data')
  expect(skipped[0]?.message).toContain('OCR_LANGUAGES')
  expect(await listDocuments()).toMatchObject([{ reason: message }])
  expect(await upload('u', 'b.png', 'picture')).toMatchObject({ message })
})

it('writes nothing while there are no files, then follows the folder', async () => {
  temporaryProject()
  await start().firstSync
  expect(await found('apple')).toEqual([])
  expect(existsSync('storage')).toBe(false)

  mkdirSync('data/deep', { recursive: true })
  writeFileSync('data/deep/a.txt', 'apple')
  await expect.poll(() => found('apple')).toEqual(['apple'])
  rmSync('data/deep', { recursive: true })
  await expect.poll(() => found('apple')).toEqual([])
})

it('lets a query wait for a short first sync', async () => {
  temporaryProject({ 'data/a.txt': 'apple' })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  start()
  expect(await found('apple')).toEqual(['apple'])
})

it('answers from what is there during a long first sync, and says so', async () => {
  temporaryProject({ 'data/a.txt': 'apple', 'data/b.md': sections('lemon', 100) })
  const model = (Settings.embedModel = new WordEmbedding())
  let release = (): void => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  model.onBatch = (number) => number === 2 && held
  const indexing = start()
  await openIndex()
  await expect.poll(() => indexing.progress()).toEqual({ done: 1, total: 2 })
  const onModelNews = vi.fn()
  expect(await withScope({ onModelNews }, () => found('apple'))).toEqual(['apple'])
  release()
  expect(await indexing.firstSync).toMatchObject({ indexed: 2 })
  await withScope({ onModelNews }, () => found('apple'))
  expect(onModelNews.mock.calls).toEqual([
    [{ kind: 'notice', text: expect.stringContaining('still being indexed') }],
  ])
  expect(indexing.progress()).toBeNull()
})

it('retries a failed sync, names its cause, and reports each failure and skip once', async () => {
  temporaryProject({ 'data/a.txt': 'apple', 'data/empty.txt': '' })
  const model = (Settings.embedModel = new WordEmbedding())
  model.onBatch = () => Promise.reject(new Error('The model is down'))
  const [onError, onSkip] = [vi.fn(), vi.fn()]
  expect(await start({ onError, onSkip }).firstSync).toBeUndefined()
  await expect(found('apple')).rejects.toThrow('The model is down')
  await expect.poll(() => model.batches.length).toBeGreaterThan(1)
  model.onBatch = undefined
  await expect.poll(() => found('apple')).toEqual(['apple'])
  expect(onError).toHaveBeenCalledOnce()
  expect(onSkip).toHaveBeenCalledOnce()
})

it('does not hold back files behind one that is slow to read', async () => {
  temporaryProject({ 'data/a.txt': 'apple', 'data/b.slow': 'unread' })
  let release = (): void => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  onTestFinished(registerReader('.slow', () => held.then(() => 'lemon')))
  const indexing = start()
  await expect.poll(() => found('apple')).toEqual(['apple'])
  release()
  expect(await indexing.firstSync).toMatchObject({ indexed: 2 })
})

it('is unhealthy once the embedding model has changed', async () => {
  temporaryProject({ 'data/a.txt': 'apple' })
  await openIndex()
  await checkIndex()
  Settings.embedModel = new WordEmbedding()
  await expect(checkIndex()).rejects.toThrow('--rebuild')
})

it('gives the reason why an upload cannot be searched', async () => {
  temporaryProject()
  expect(await upload('u1', 'blank.txt', ' ')).toMatchObject({ code: 'no-text' })
})

it('logs plain lines, with no control characters from a file name', () => {
  const log = new PassThrough({ encoding: 'utf8' })
  const display = syncDisplay(log)
  const skipped = { file: 'data/\x1b[2J\na.pdf', code: 'corrupt', message: 'Broken.' }
  display.onProgress({ done: 0, total: 2 })
  display.onSkip(skipped)
  display.finish({ indexed: 1, unchanged: 0, removed: 0, skipped: [skipped] })
  expect(log.read().split('\n')).toEqual([
    'Indexing: 0 of 2 files',
    'Skipped data/ [2J a.pdf (corrupt): Broken.',
    'Files: 1 indexed, 0 unchanged, 0 removed, 1 skipped.',
    '',
  ])
})
