import { existsSync, readFileSync } from 'node:fs'
import pg from 'pg'
import { expect, it } from 'vitest'
import { Sqlite } from '../../lib/core/sqlite.ts'
import { echo } from '../chat-workflows.ts'
import { startApi } from '../start-api.ts'
import { temporaryProject } from '../temporary-folder.ts'

const file = 'storage/chats.db'

async function execute(sql: string) {
  const url = process.env.DATABASE_URL
  if (url) {
    const client = new pg.Client(url)
    await client.connect()
    return (await client.query(sql).finally(() => client.end())).rows
  }
  const sqlite = new Sqlite(file)
  const rows = sqlite.all(sql)
  sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  sqlite.close()
  return rows
}

it('refuses a store that a newer version wrote, and leaves it untouched', async () => {
  temporaryProject()
  await (await startApi({ workflow: echo })).close()
  await execute('INSERT INTO flowhost_format (version) VALUES (999) RETURNING version')
  const bytes = () => existsSync(file) && readFileSync(file).toString('base64')
  const before = bytes()

  await expect(startApi({ workflow: echo })).rejects.toThrow(/newer version.*format 999/)
  expect(bytes()).toBe(before)
  expect(await execute('SELECT id FROM flowhost_instances')).toEqual([])
})

it('lets several servers set up one empty store at the same time', async () => {
  temporaryProject()
  const servers = await Promise.all([1, 2, 3].map(() => startApi({ workflow: echo })))
  for (const server of servers) await server.ask({ id: 'chat', message: 'hi' })
  expect(await servers[0]!.texts('chat')).toHaveLength(6)
})
