import {
  closeSync,
  openSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { expect, it } from 'vitest'
import { echo } from '../../test/chat-workflows.ts'
import { refusal } from '../../test/client.ts'
import { startApi } from '../../test/start-api.ts'
import { temporaryProject } from '../../test/temporary-folder.ts'
import { Sqlite } from '../core/sqlite.ts'

const file = 'storage/chats.db'
const damaged = /chats\.db is damaged.*Restore it from a backup/

async function storeChat() {
  temporaryProject()
  const api = await startApi({ workflow: echo })
  await api.ask({ id: 'chat', message: 'word '.repeat(50_000) })
  await api.close()
  const sqlite = new Sqlite(file)
  sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  const { rootpage } = sqlite.get<{ rootpage: number }>(
    `SELECT rootpage FROM sqlite_master WHERE name = 'flowhost_messages'`,
  )!
  sqlite.close()
  // A copy, since this process still shares memory with the original.
  temporaryProject({ [file]: readFileSync(file) })
  return { messagesAt: (rootpage - 1) * 4096 }
}

it.each([
  ['cut to nothing', () => truncateSync(file, 0)],
  ['cut in half', () => truncateSync(file, statSync(file).size >> 1)],
  ['overwritten', () => writeFileSync(file, 'x'.repeat(50_000))],
])('refuses to start on a file that was %s, and leaves it as it is', async (_, damage) => {
  await storeChat()
  damage()
  const { size } = statSync(file)
  await expect(startApi({ workflow: echo })).rejects.toThrow(damaged)
  expect(statSync(file).size).toBe(size)
})

it('stops reporting health once a request has met damage', async () => {
  const { messagesAt } = await storeChat()
  const descriptor = openSync(file, 'r+')
  writeSync(descriptor, Buffer.alloc(4096, 0xff), 0, 4096, messagesAt)
  closeSync(descriptor)
  const api = await startApi({ workflow: echo })
  for (const path of ['/api/chats/chat', '/api/health']) {
    expect(await refusal(api.fetch(path))).toMatchObject({
      status: 503,
      message: expect.stringMatching(damaged),
    })
  }
})
