import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { found, sections, upload } from '../../../../test/sync-conformance.ts'
import { temporaryFolder, temporaryProject } from '../../../../test/temporary-folder.ts'
import { WordEmbedding } from '../../../../test/word-embedding.ts'
import { FlowhostError } from '../../../core/error.ts'
import { withScope } from '../../../core/scope.ts'
import { Sqlite } from '../../../core/sqlite.ts'
import { registerReader } from '../../../documents/index.ts'
import * as reading from '../../../documents/read-file.ts'
import { Settings } from '../../../llm/settings.ts'
import {
  checkIndex,
  createAppIndex,
  indexIdentity,
  listDocuments,
  locateIndexedFile,
  startIndexing,
  syncDocuments,
} from '../app-index.ts'
import { projectIndex } from '../project-index.ts'
import type { SyncOptions } from './sync-folder.ts'

const sync = (options?: SyncOptions) => projectIndex().sync('data', options)
const read = (path: string) => readFileSync(path, 'utf8')

let model: WordEmbedding
beforeEach(() => void (Settings.embedModel = model = new WordEmbedding()))
afterEach(() => {
  Settings.embedModel = undefined
  vi.restoreAllMocks()
})

it('loses only the file that fails, at whatever stage, and tries it again', async () => {
  temporaryProject({
    'data/a.txt': 'apple',
    'data/b.md': `${sections('lemon', 100)} poison`,
    'data/c.odd': 'x',
    'data/d.txt': 'refused lemon',
    'data/e.txt': 'Учениците са в градовете. apple',
  })
  onTestFinished(registerReader('.odd', () => ({ text: 'lemon', metadata: { count: BigInt(1) } })))
  model.onBatch = (number) =>
    model.batches[number - 1]?.join().includes('poison') && Promise.reject(new Error('Bad input'))
  const { vectorStore } = projectIndex()
  const add = vectorStore.add.bind(vectorStore)
  const refusing = vi.spyOn(vectorStore, 'add').mockImplementation(async (chunks) => {
    if (chunks.some(({ node }) => node.text?.includes('refused'))) throw new Error('Too long')
    await add(chunks)
  })
  expect(await sync()).toMatchObject({
    indexed: 2,
    skipped: [
      { file: 'data/b.md', code: 'not-indexed', message: expect.stringContaining('Bad input') },
      { file: 'data/c.odd' },
      { file: 'data/d.txt', code: 'not-indexed', message: expect.stringContaining('Too long') },
    ],
  })
  expect(await found('apple lemon')).toHaveLength(2)

  model.onBatch = undefined
  refusing.mockRestore()
  expect(await sync()).toMatchObject({ indexed: 2, unchanged: 2 })
})

it('blames no file for a rate limit', async () => {
  temporaryProject({ 'data/a.txt': 'apple' })
  model.onBatch = () => Promise.reject(new FlowhostError('model_rate_limited', 'Slow down'))
  await expect(sync()).rejects.toThrow('Slow down')
  expect(model.batches).toHaveLength(1)
})

it('reads again with a better reader, and keeps the text if that fails', async () => {
  temporaryProject({ 'data/a.odd': 'apple' })
  onTestFinished(registerReader('.odd', read))
  await sync()
  onTestFinished(registerReader('.odd', (path) => [{ text: read(path) }, { text: 'lemon' }]))
  expect(await sync()).toMatchObject({ indexed: 1 })
  expect(model.texts).toEqual(['apple', 'lemon'])
  onTestFinished(registerReader('.odd', () => Promise.reject(new Error('Broken'))))
  expect(await sync()).toMatchObject({ unchanged: 1, warnings: [{ file: 'data/a.odd' }] })
  expect(await found('apple lemon')).toEqual(['apple', 'lemon'])
})

it("never strips a registered reader's metadata in a process that lacks it", async () => {
  temporaryProject({ 'data/a.txt': 'apple', 'data/b.txt': 'old apple', 'data/c.md': 'plain' })
  const unregister = registerReader('.txt', (path) => ({
    text: read(path),
    metadata: { team: 'hr' },
  }))
  await sync().finally(unregister)
  writeFileSync('data/b.txt', 'new apple')
  writeFileSync('data/d.txt', 'another apple')
  const teams = async () =>
    (await projectIndex().asRetriever({ mode: 'keyword' }).retrieve('apple')).map(
      ({ node }) => node.metadata.team,
    )
  for (const rebuild of [false, true]) {
    const { skipped } = await sync({ rebuild })
    expect(skipped.map(({ file, code }) => `${file} ${code}`)).toEqual([
      'data/b.txt reader-missing',
      'data/d.txt reader-missing',
    ])
    expect(await teams()).toEqual(['hr', 'hr'])
  }
  expect(await sync({ forgetReaders: true })).toMatchObject({ indexed: 3 })
  expect(await teams()).toEqual([undefined, undefined, undefined])
})

it('lists each file with its state, its warnings and its progress', async () => {
  temporaryProject({ 'data/a.txt': 'apple', 'data/blank.txt': ' ' })
  const indexing = startIndexing()
  onTestFinished(() => indexing.close())
  await indexing.firstSync

  const warning = { code: 'page-unreadable', message: 'Page 2 could not be read.' }
  const { readNodes } = reading
  let release = (): void => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  vi.spyOn(reading, 'readNodes').mockImplementation(async (path, options) => {
    options?.onProgress?.({ done: 1, total: 2 })
    await held
    options?.onWarning?.(warning)
    return readNodes(path, options)
  })
  writeFileSync('data/scan.txt', 'lemon')
  const synced = syncDocuments()
  await expect.poll(listDocuments).toMatchObject([
    { path: 'a.txt', status: 'indexed', size: 5, modifiedAt: expect.stringMatching(/Z$/) },
    { path: 'blank.txt', status: 'skipped', code: 'no-text', reason: expect.any(String) },
    { path: 'scan.txt', status: 'reading', pages: { done: 1, total: 2 } },
  ])
  release()
  expect((await synced)?.warnings).toEqual([{ file: 'data/scan.txt', ...warning }])
  expect((await listDocuments())[2]).toMatchObject({ status: 'indexed', warnings: [warning] })
  expect((await syncDocuments())?.warnings).toHaveLength(1)
  expect(await upload('u1', 'scan.txt', 'lemon')).toEqual(warning)
})

it.each([
  ['first half', 0, 0.5],
  ['second half', 0.5, 1],
  ['middle', 0.6, 0.7],
])(
  'is unhealthy with its %s overwritten, until another process rebuilds it',
  async (_, from, to) => {
    const root = temporaryProject({
      'data/a.md': sections('apple', 300),
      'output/uploads/u1.txt': 'my lemon',
    })
    await sync()
    await upload('u1.txt', 'mine.txt', 'my lemon')
    await checkIndex()
    const identity = await indexIdentity()
    const file = 'storage/data-index/vectors.sqlite'
    const log = new Sqlite(file)
    log.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    log.close()
    const bytes = readFileSync(file)
    writeFileSync(
      file,
      bytes.fill('garbage', Math.floor(bytes.length * from), Math.floor(bytes.length * to)),
    )

    await expect
      .poll(() => checkIndex().catch((error: Error) => error.message))
      .toMatch(/damaged.*--rebuild/)
    const elsewhere = createAppIndex({ root })
    expect(await elsewhere.sync('data', { rebuild: true })).toMatchObject({ indexed: 1 })
    await elsewhere.close()
    await checkIndex()
    expect(await found('apple')).toHaveLength(300)
    expect(await found('lemon', ['u1.txt'])).toEqual(['my lemon'])
    expect(await indexIdentity()).not.toBe(identity)
  },
)

it('gives a copy of an index another identity', async () => {
  const original = temporaryProject({ 'data/a.txt': 'apple' })
  expect(await indexIdentity()).toBeUndefined()
  await sync()
  const identity = await indexIdentity()
  const app = { root: original, index: createAppIndex({ root: original }) }
  expect(await withScope({ app }, indexIdentity)).toBe(identity)
  await app.index.storageContext.persist(join(temporaryProject(), 'storage/data-index'))
  expect([identity, undefined]).not.toContain(await indexIdentity())
})

it('links to the indexed files of another folder, and to nothing else', async () => {
  const outside = temporaryFolder({ '50% #1.txt': 'apple', '.secret': 'key' })
  const file = join(outside, '50% #1.txt')
  temporaryProject()
  await projectIndex().sync(outside)
  const [hit] = await projectIndex().asRetriever().retrieve('apple')
  const url = String(hit?.node.metadata.url)
  expect(url).toMatch(/^\/api\/files\/indexed\/\w{12}\/50%25%20%231\.txt$/)
  const path = decodeURIComponent(url.replace('/api/files/indexed/', ''))
  expect(await locateIndexedFile(path)).toBe(file)
  for (const other of [path.replace(/\/.*/, '/.secret'), `${path}/../.secret`, file, '']) {
    expect(await locateIndexedFile(other)).toBeUndefined()
  }
  rmSync(file)
  symlinkSync('.secret', file)
  expect(await locateIndexedFile(path)).toBeUndefined()
})
