import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { beforeEach, expect, it } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { type Client, refusal } from '../../test/client.ts'
import { startWithStaff } from '../../test/staff.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryFolder, temporaryProject } from '../../test/temporary-folder.ts'
import { WordEmbedding } from '../../test/word-embedding.ts'
import { FlowhostError } from '../core/error.ts'

beforeEach(() => void temporaryProject())

const put = (client: Client, path: string, body: string) =>
  client.fetch(`/api/documents/${path}`, { method: 'PUT', body })
const remove = (client: Client, path: string) => client.send('DELETE', `/api/documents/${path}`)
const found = async (client: Client, q: string) =>
  (await client.json(`/api/admin/search?q=${q}`)).nodes.map(({ text }: { text: string }) => text)

it('lets an admin add, replace, search and remove files, and everyone page through theirs', async () => {
  const { ann, bob, ida } = await startWithStaff({ workflow: echo })
  const states = async (client: Client) => (await client.json('/api/documents')).counts
  expect(await states(bob)).toEqual({ indexed: 0, reading: 0, skipped: 0 })
  const odd = `Büro/${encodeURIComponent('50% #1?.txt')}`
  for (const path of [odd, 'a.txt', 'hr/pay.txt']) await put(ida, path, 'apple')
  await put(ida, 'a.txt', 'pear')
  await put(ida, 'b.docx', 'No Word file \0')
  await expect.poll(() => states(ann)).toEqual({ indexed: 3, reading: 0, skipped: 1 })
  expect([await found(ida, 'apple'), await found(ida, 'pear')]).toEqual([['apple'], ['pear']])

  const first = await bob.json('/api/documents?limit=2')
  expect(first.documents).toMatchObject([{ path: 'Büro/50% #1?.txt', size: 5 }, { path: 'a.txt' }])
  expect(await bob.json(`/api/documents?limit=2&cursor=${first.nextCursor}`)).toMatchObject({
    documents: [{ path: 'b.docx', status: 'skipped', reason: expect.any(String) }],
    nextCursor: null,
  })
  expect((await bob.json('/api/documents?q=BU\u0308R&status=indexed')).documents).toHaveLength(1)

  for (const path of [odd, 'hr/']) expect((await remove(ida, path)).status).toBe(204)
  expect((await remove(ida, odd)).status).toBe(404)
  expect(readdirSync('data')).toEqual(['a.txt', 'b.docx'])
  await expect.poll(() => found(ida, 'apple')).toEqual([])
})

it('refuses a bad name or body with the cause, and keeps what was there', async () => {
  temporaryProject({ 'data/a/b.txt': 'Kept', 'data/a/closed/c.txt': 'Kept', 'index.ts': 'Kept' })
  const outside = temporaryFolder({ 'd.txt': 'Kept' })
  symlinkSync(outside, 'data/out')
  const { ida } = await startWithStaff({
    workflow: echo,
    access: { documents: { 'a/closed/': [] }, admins: ['it'] },
    limits: { fileBytes: 10 },
  })
  for (const path of [
    '',
    '..%2Findex.ts',
    'a%5Cb',
    'a//b',
    '.env',
    'a/~$b.docx',
    'a%0Ab',
    'out/d.txt',
  ]) {
    expect(await refusal(put(ida, path, 'New')), path).toMatchObject({ code: 'invalid_name' })
    expect((await remove(ida, path)).status, path).toBe(400)
  }
  for (const [path, body, code] of [
    ['a', 'New', 'path_taken'],
    ['a/b.txt/c', 'New', 'path_taken'],
    [`new/${'n'.repeat(300)}`, 'New', 'invalid_name'],
    ['new/b.txt', '', 'empty_file'],
    ['a/b.txt', 'Far too long for it', 'too_large'],
  ] as const) {
    expect(await refusal(put(ida, path, body)), path).toMatchObject({ code })
  }
  const onlyIfNew = { method: 'PUT', body: 'New', headers: { 'if-none-match': '*' } }
  expect(await refusal(ida.fetch('/api/documents/a/closed/c.txt', onlyIfNew))).toMatchObject({
    status: 412,
    code: 'file_exists',
  })
  expect(await refusal(remove(ida, 'a'))).toMatchObject({ status: 409, code: 'holds_closed_files' })
  await remove(ida, 'out')

  expect(readdirSync('data', { recursive: true }).sort()).toEqual([
    'a',
    'a/b.txt',
    'a/closed',
    'a/closed/c.txt',
  ])
  for (const file of ['data/a/b.txt', 'index.ts', `${outside}/d.txt`])
    expect(readFileSync(file, 'utf8')).toBe('Kept')
})

it('says why a file stays unread while indexing fails', async () => {
  const embedModel = new WordEmbedding()
  embedModel.onBatch = () => Promise.reject(new FlowhostError('model_unreachable', 'It is down.'))
  const { ida } = await startWithStaff({ workflow: echo, embedModel })
  await put(ida, 'a.txt', 'apple')
  const state = async () => (await ida.json('/api/documents')).documents[0]
  await expect.poll(state).toMatchObject({ status: 'reading', reason: 'It is down.' })
})

it('makes an admin of whoever is at the machine, only in dev mode and with no auth', async () => {
  const isAdmin = async (client: Client) => (await client.json('/api/me')).admin
  const dev = await startApi({ workflow: echo, cors: '*', uiConfig: { devMode: true } })
  expect(await isAdmin(dev)).toBe(true)
  expect((await put(dev.with({ origin: dev.url }), 'a.txt?later', 'apple')).status).toBe(200)
  for (const headers of [
    { 'x-forwarded-for': '127.0.0.1' },
    { origin: 'https://other.invalid' },
  ] as object[]) {
    expect((await remove(dev.with({ ...headers }), 'a.txt')).status).toBe(404)
  }
  expect(existsSync('data/a.txt')).toBe(true)
  expect(await isAdmin(await startApi({ workflow: echo }))).toBe(false)
  expect(
    await isAdmin((await startWithStaff({ workflow: echo, uiConfig: { devMode: true } })).bob),
  ).toBe(false)
})
