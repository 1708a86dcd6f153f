import { expect, it } from 'vitest'
import { temporaryFolder } from '../temporary-folder.ts'
import { serverProcesses } from './server-process.ts'

const startServer = serverProcesses()
const smallHeap = { NODE_OPTIONS: '--max-old-space-size=512' }
/** One wide character doubles the memory that the whole text takes. */
const nineMegabytes = `€${'word '.repeat(1_880_000)}`

it('outlives large requests with a heap of 512 MB, one after another and all at once', async () => {
  const folder = temporaryFolder()
  let server = await startServer(folder, {}, smallHeap)
  const post = async (body: string) => {
    const response = await server.fetch('/api/chat', { method: 'POST', body })
    await response.arrayBuffer()
    return response.status
  }
  const large = (id: string) =>
    post(JSON.stringify({ id, workflow: 'steps', message: nineMegabytes }))
  const objects = (count: number) => post(`{"message":"hi","a":[${'{},'.repeat(count)}{}]}`)

  expect(await Promise.all([objects(3_000_000), objects(3_000_000)])).toEqual([413, 413])
  const together = await Promise.all([
    ...Array.from({ length: 8 }, (_, index) => large(`chat${index}`)),
    ...Array.from({ length: 8 }, () => objects(120_000)),
  ])
  expect(together).toContain(200)
  expect(together.filter((status) => status !== 200 && status !== 503)).toEqual([])

  const statuses = []
  for (let turn = 0; turn < 4; turn++) statuses.push(await large('one'))
  expect(statuses).toEqual([200, 200, 413, 413])

  await server.kill()
  server = await startServer(folder, {}, smallHeap)
  const reads = await Promise.all(Array.from({ length: 8 }, () => server.fetch('/api/chats/one')))
  await Promise.all(reads.map((response) => response.arrayBuffer()))
  expect(reads.map(({ status }) => status)).toContain(200)
  expect((await server.ask({ message: 'go' })).text).toContain('go 4 111')
}, 120_000)
