import { expect, it } from 'vitest'
import { serverProcesses } from '../durability/server-process.ts'
import { temporaryFolder } from '../temporary-folder.ts'

const startServer = serverProcesses()
const answer = 'a0 b0 c0 a1 b1 c1 a2 b2 c2 a3 b3 c3 go 4 111'
const hour = 3_600_000

it('continues a run after kill -9, with no client and without waiting for the lease', async () => {
  const folder = temporaryFolder()
  const before = await startServer(folder, { leaseMs: hour })
  await (await before.open({ id: 'chat', message: 'go' })).untilText('a1')
  await before.kill()
  const after = await startServer(folder)
  await expect.poll(() => after.texts('chat')).toEqual(['go', answer])
})

it('hands a run over on SIGTERM once the time to drain is up', async () => {
  const folder = temporaryFolder()
  const [leaving, staying] = [await startServer(folder, { drainMs: 50 }), await startServer(folder)]
  await (await leaving.open({ id: 'chat', message: 'go', workflow: 'endless' })).untilText('begun')
  expect(await leaving.kill('SIGTERM')).toEqual([0, null])
  await expect.poll(async () => (await staying.follow('chat')).untilText('begun')).toBeTruthy()
  await staying.cancel('chat')
  expect((await staying.chat('chat')).messages).toHaveLength(2)
})

it('gives up a run that keeps killing its server, and says so', async () => {
  const folder = temporaryFolder()
  const first = await startServer(folder)
  await first.ask({ id: 'chat', message: 'go', workflow: 'crash' }).catch(() => {})
  await first.exited
  for (let restarts = 0; restarts < 5; restarts++) await (await startServer(folder)).exited

  const last = await startServer(folder)
  await expect
    .poll(async () => (await last.chat('chat')).messages[1]?.metadata)
    .toMatchObject({ status: 'failed', error: expect.stringContaining('restarted 5 times') })
})

it('finishes the neighbours of a run that keeps killing its server', async () => {
  const folder = temporaryFolder()
  let server = await startServer(folder)
  const neighbours = ['a', 'b', 'c']
  for (const id of neighbours) await server.open({ id, message: 'go', workflow: 'slow' })
  await server.ask({ id: 'guilty', message: 'go', workflow: 'crash' }).catch(() => {})
  await server.exited
  for (let restarts = 0; restarts < 5; restarts++) await (await startServer(folder)).exited

  server = await startServer(folder)
  const statusOf = async (id: string) => (await server.chat(id)).messages[1]?.metadata.status
  await expect
    .poll(() => Promise.all([...neighbours, 'guilty'].map(statusOf)))
    .toEqual(['completed', 'completed', 'completed', 'failed'])
})
