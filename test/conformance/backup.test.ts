import {
  cpSync,
  existsSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { Sqlite } from '../../lib/core/sqlite.ts'
import { type ChatServerOptions, Document, openIndex } from '../../lib/index.ts'
import { backUpProject, restoreProject } from '../as-command.ts'
import { oneStep } from '../chat-workflows.ts'
import { startWithStaff } from '../staff.ts'
import { startApi } from '../start-api.ts'
import { temporaryFolder, temporaryProject } from '../temporary-folder.ts'
import { WordEmbedding } from '../word-embedding.ts'

const workflow = oneStep(async (input) => {
  const index = await openIndex()
  if (input === 'insert')
    return void (await index.insert(new Document({ id_: 'note', text: 'An inserted fruit' })))
  const found = await index.asRetriever({ similarityTopK: 10 }).retrieve(input)
  return found
    .map(({ node }) => node.text)
    .sort()
    .join()
})

let embedModel: WordEmbedding
let folder: string
const options = (more?: ChatServerOptions) => ({
  workflow,
  embedModel,
  uiConfig: { enableFileUpload: true },
  ...more,
})

beforeEach(() => {
  temporaryProject({ 'data/a.txt': 'An open fruit', 'data/hr/b.txt': 'A closed fruit' })
  embedModel = new WordEmbedding()
  folder = join(temporaryFolder(), 'backup')
})

it('is whole though the server writes, and restores chats, search and rules on either database', async () => {
  symlinkSync('hr/b.txt', 'data/link.txt')
  const own = new Sqlite('storage/own.db')
  onTestFinished(() => own.close())
  own.useWriteAheadLog()
  own.exec(`CREATE TABLE notes (text); INSERT INTO notes VALUES ('in the log')`)
  const { api, bob } = await startWithStaff(options())
  const { url } = await (await bob.upload('c.txt', 'An attached fruit')).json()
  const parts = [
    { type: 'text', text: 'insert' },
    { type: 'file', url, mediaType: 'text/plain' },
  ]
  const { id } = await (
    await bob.post({ id: 'chat', message: { role: 'user', parts }, stream: false })
  ).json()
  await bob.send('PUT', `/api/chats/chat/messages/${id}/feedback`, {
    rating: 'up',
    comment: '文\0',
  })
  await bob.send('POST', '/api/chats/chat/share')
  for (let turn = 0; turn < 12; turn++) await bob.ask({ id: 'chat', message: 'fruit' })
  const chat = await bob.chat('chat')

  let isBackedUp = false
  const writing = (async () => {
    while (!isBackedUp) await bob.ask({ id: 'busy', message: 'fruit' })
  })()
  await backUpProject(folder, options()).finally(() => (isBackedUp = true))
  await writing
  await expect(restoreProject(folder, options(), true)).rejects.toThrow('Stop it first')
  await bob.send('DELETE', '/api/chats/chat')
  await bob.ask({ id: 'later', message: 'fruit' })
  await api.close()
  await expect(restoreProject(folder, options())).rejects.toThrow('--force')

  embedModel.batches.length = 0
  for (const place of [{}, { root: temporaryFolder(), databaseUrl: '' }]) {
    await restoreProject(folder, options(place), !place.root)
    const { api, bob, ida } = await startWithStaff(options(place))
    expect(await bob.chat('chat')).toEqual(chat)
    expect((await bob.fetch('/api/chats/later')).status).toBe(404)
    expect((await bob.ask({ id: 'chat', message: 'fruit' })).text).toBe(
      'An attached fruit,An inserted fruit,An open fruit',
    )
    expect(await (await bob.fetch(url)).text()).toBe('An attached fruit')
    expect((await ida.json('/api/admin/feedback')).feedback).toMatchObject([{ userName: 'BOB' }])
    await api.close()
    expect(readlinkSync(join(place.root ?? '.', 'data/link.txt'))).toBe('hr/b.txt')
    const copy = new Sqlite(join(place.root ?? '.', 'storage/own.db'))
    expect(copy.all('SELECT text FROM notes')).toEqual([{ text: 'in the log' }])
    copy.close()
  }
  expect(embedModel.texts).toEqual([])
})

it('changes nothing if the backup is damaged, or if a file here would be lost', async () => {
  const elsewhere = options({ root: temporaryFolder(), databaseUrl: '' })
  await expect(backUpProject(folder, elsewhere)).rejects.toThrow('nothing to back up')
  await expect(backUpProject('data/backup', options())).rejects.toThrow('outside data/')
  await backUpProject(folder, options())
  await expect(backUpProject(folder, options())).rejects.toThrow('not empty')
  writeFileSync('data/a.txt', 'Newer')
  await expect(restoreProject(folder, options())).rejects.toThrow('data/a.txt')

  const list = readFileSync(join(folder, 'backup.json'), 'utf8')
  writeFileSync(
    join(folder, 'backup.json'),
    list.replace('"links": {', '"links": { "data/../a": "b"'),
  )
  await expect(restoreProject(folder, options(), true)).rejects.toThrow('no finished backup')
  writeFileSync(join(folder, 'backup.json'), list)
  rmSync(join(folder, 'data/hr/b.txt'))
  await expect(restoreProject(folder, options(), true)).rejects.toThrow('data/hr/b.txt is missing')
  expect(readFileSync('data/a.txt', 'utf8')).toBe('Newer')
  expect(existsSync('storage/chats.db')).toBe(false)
})

it('restores over a damaged chat file and index when told to', async () => {
  vi.stubEnv('DATABASE_URL', '')
  onTestFinished(() => void vi.unstubAllEnvs())
  const before = await startWithStaff(options())
  await before.bob.ask({ id: 'chat', message: 'insert' })
  await before.api.close()
  await backUpProject(folder, options())
  for (const file of ['chats.db', 'data-index/vectors.sqlite']) {
    for (const suffix of ['', '-wal', '-shm']) rmSync(`storage/${file}${suffix}`, { force: true })
    writeFileSync(`storage/${file}`, 'Not a database. '.repeat(500))
  }
  await expect(restoreProject(folder, options())).rejects.toThrow(/damaged.*--force/)
  await restoreProject(folder, options(), true)
  const { bob } = await startWithStaff(options())
  expect((await bob.ask({ id: 'chat', message: 'fruit' })).text).toContain('inserted')
  expect(await bob.texts('chat')).toHaveLength(4)
})

it('backs up what the first release stored without migrating it, and restores that', async () => {
  const root = temporaryFolder()
  cpSync(new URL('../sample-store/fixtures/format-1', import.meta.url), root, { recursive: true })
  const stored = () => readFileSync(join(root, 'storage/chats.db'))
  const before = stored()
  await backUpProject(folder, { workflow, root, databaseUrl: '' })
  expect(stored().equals(before)).toBe(true)

  temporaryProject()
  await restoreProject(folder, { workflow })
  const api = await startApi({ workflow, auth: () => ({ id: 'sample' }) })
  expect(await api.texts('branches')).toEqual(['green', 'You said green'])
  expect((await api.ask({ id: 'upload', message: 'locker code' })).text).toContain('4711')
})
