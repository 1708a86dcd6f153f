import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { refusal } from '../client.ts'
import '../postgres-per-test.ts'
import { temporaryFolder } from '../temporary-folder.ts'
import { serverProcesses } from './server-process.ts'

const startServer = serverProcesses()
type Server = Awaited<ReturnType<typeof startServer>>

/** Breaks storage in the middle of an answer, and mends it. */
async function expectRecovery(
  server: Server,
  cause: RegExp,
  fault: { begin(): void; end(): void },
) {
  const events = await (await server.open({ id: 'chat', message: 'go' })).untilText('a0')
  fault.begin()
  const named = expect.stringMatching(cause)
  expect((await events.end()).frames.at(-1)).toEqual({ type: 'error', errorText: named })
  expect(await refusal(server.post({ message: 'hi' }))).toMatchObject({ message: named })
  await expect
    .poll(() => refusal(server.fetch('/api/health')))
    .toMatchObject({ status: 503, message: named })

  fault.end()
  const answer = 'a0 b0 c0 a1 b1 c1 a2 b2 c2 a3 b3 c3 go 4 111'
  await expect.poll(() => server.texts('chat')).toEqual(['go', answer])
  expect((await server.ask({ message: 'go' })).text).toBe(answer)
  expect((await server.fetch('/api/health')).status).toBe(200)
}

it('names a lost database, and finishes the run once it is back', async () => {
  const url = new URL(process.env.DATABASE_URL!)
  const [host, port] = [url.hostname, Number(url.port || 5432)]
  const sockets = new Set<Socket>()
  let down = false
  const cable = createServer((client) => {
    if (down) return void client.destroy()
    const database = connect(port, host)
    for (const socket of [client, database]) sockets.add(socket.on('error', () => {}))
    client.pipe(database).pipe(client)
  })
  await once(cable.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void cable.close())
  url.host = `127.0.0.1:${(cable.address() as AddressInfo).port}`

  await expectRecovery(
    await startServer(temporaryFolder(), {}, { DATABASE_URL: url.href }),
    /DATABASE_URL/,
    {
      begin() {
        down = true
        for (const socket of sockets) socket.destroy()
      },
      end: () => (down = false),
    },
  )
})

describe.runIf(process.platform === 'linux' && process.getuid?.() === 0)('as root', () => {
  it('names a full disk, and finishes the run once there is space', async () => {
    const disk = temporaryFolder()
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', disk])
    onTestFinished(() => void execFileSync('umount', ['--lazy', disk]))
    const filler = join(disk, 'filler')

    await expectRecovery(await startServer(disk, {}, { DATABASE_URL: '' }), /disk .* is full/, {
      begin: () => expect(() => writeFileSync(filler, Buffer.alloc(2 ** 24))).toThrow(/ENOSPC/),
      end: () => rmSync(filler),
    })
  })
})
