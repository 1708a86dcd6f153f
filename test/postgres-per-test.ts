import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { beforeEach, onTestFinished } from 'vitest'

async function query(url: string, text: string) {
  const client = new pg.Client(url)
  await client.connect()
  await client.query(text).finally(() => client.end())
}

// Gives each test, and the servers that it starts, an empty schema as DATABASE_URL.
beforeEach(async ({ skip }) => {
  const server = process.env.TEST_DATABASE_URL
  if (!server) return skip('TEST_DATABASE_URL is not set')
  const schema = `test_${randomUUID().replaceAll('-', '')}`
  await query(server, `CREATE SCHEMA ${schema}`)
  onTestFinished(() => query(server, `DROP SCHEMA ${schema} CASCADE`))
  const url = new URL(server)
  url.searchParams.set('options', `-c search_path=${schema}`)
  process.env.DATABASE_URL = url.href
})
