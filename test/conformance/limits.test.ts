import { existsSync, readdirSync } from 'node:fs'
import { beforeEach, expect, it } from 'vitest'
import { getStoredFilePath } from '../../lib/index.ts'
import { echo, gate, oneStep } from '../chat-workflows.ts'
import { refusal } from '../client.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

beforeEach(() => void temporaryProject())

const megabyte = 2 ** 20
const brief = oneStep(() => 'Noted')
const text = (megabytes: number) => 'x'.repeat(megabytes * megabyte)

it('refuses a body of very many values, and counts the others by the memory they take', async () => {
  const api = await startApi({ workflow: echo, limits: { bytesInFlight: 8 * megabyte } })
  const withValues = (count: number) => api.post({ message: 'hi', extra: Array(count).fill({}) })
  expect(await refusal(withValues(100_000))).toMatchObject({ status: 413, code: 'too_large' })
  const roomy = await startApi({ workflow: echo })
  const many = roomy.post({ message: 'hi', extra: Array(300_000).fill(0) })
  expect(await refusal(many)).toMatchObject({ status: 413, code: 'too_many_values' })
  expect((await withValues(1000)).status).toBe(200)
})

it('refuses more for a full chat, on any branch, and keeps it readable', async () => {
  const api = await startApi({ workflow: brief, limits: { chatBytes: 2.5 * megabyte } })
  const send = () => api.post({ id: 'chat', message: text(1), parentId: null, stream: false })
  expect([(await send()).status, (await send()).status]).toEqual([200, 200])
  expect(await refusal(send())).toMatchObject({ status: 413, code: 'chat_too_large' })
  const artifact = { type: 'note', created_at: 1, data: text(1) }
  const edit = api.send('POST', '/api/chats/chat/artifacts', { artifact })
  expect(await refusal(edit)).toMatchObject({ code: 'chat_too_large' })
  expect((await api.ask({ id: 'chat', message: 'short' })).text).toBe('Noted')
  expect(await api.texts('chat')).toHaveLength(4)
})

it('loads one branch for a turn, however large the others are', async () => {
  const roomy = await startApi({ workflow: brief })
  for (let branch = 0; branch < 4; branch++)
    await roomy.ask({ id: 'chat', message: text(1), parentId: null })
  const tight = await startApi({ workflow: brief, limits: { bytesInFlight: 2 * megabyte } })
  expect((await tight.ask({ id: 'chat', message: 'more' })).text).toBe('Noted')
  expect(await tight.texts('chat')).toHaveLength(4)
})

it('turns large requests away while others fill its memory, and serves ordinary ones', async () => {
  const { open, opened } = gate()
  const workflows = { slow: oneStep(() => opened), brief }
  const api = await startApi({ workflows, limits: { bytesInFlight: 4 * megabyte } })
  const large = { message: text(2), workflow: 'brief', stream: false }
  const slow = await api.open({ message: text(2) })
  expect(await refusal(api.post(large))).toMatchObject({ status: 503, code: 'server_busy' })
  expect((await api.ask({ message: 'hi', workflow: 'brief' })).text).toBe('Noted')
  open()
  await slow.end()
  await expect.poll(async () => (await api.post(large)).status).toBe(200)
})

it('removes uploads that no message uses, and keeps the others', async () => {
  const options = { workflow: echo, uiConfig: { enableFileUpload: true } }
  const api = await startApi(options)
  const [used, unused] = await Promise.all(
    ['used.txt', 'unused.txt'].map(async (name) => (await api.upload(name, 'text')).json()),
  )
  await api.ask({ message: { parts: [{ type: 'file', url: used.url, mediaType: 'text/plain' }] } })
  await startApi({ ...options, limits: { unusedUploadMs: 1 } })
  await expect.poll(() => existsSync(getStoredFilePath(unused))).toBe(false)
  expect(await (await api.fetch(used.url)).text()).toBe('text')
  expect(readdirSync('output/uploads/.incoming')).toEqual([])
})
