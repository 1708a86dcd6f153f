import pg from 'pg'
import { expect, it } from 'vitest'
import '../../../test/postgres-per-test.ts'
import { openStore } from '../../db/chat-store.ts'
import { checkRunner } from './check.ts'
import { checkDatabase } from './database.ts'

const examine = () => checkDatabase(checkRunner(60))

it('passes PostgreSQL before and after the first start, and makes no tables', async () => {
  const untouched = { status: 'ok', message: expect.stringContaining('will be made') }
  expect(await examine()).toMatchObject(untouched)
  expect(await examine()).toMatchObject(untouched)
  await (await openStore({ url: process.env.DATABASE_URL })).close()
  expect((await examine()).message).toMatch(/^PostgreSQL [\d.]+$/)
})

it('fails a store of a newer format', async () => {
  await (await openStore({ url: process.env.DATABASE_URL })).close()
  const client = new pg.Client(process.env.DATABASE_URL)
  await client.connect()
  await client.query('INSERT INTO flowhost_format VALUES (999)').finally(() => client.end())
  expect(await examine()).toMatchObject({ status: 'fail', code: 'store_too_new' })
})

it('fails a database that cannot be written to', async () => {
  const url = new URL(process.env.DATABASE_URL!)
  url.searchParams.set('options', '-c default_transaction_read_only=on')
  process.env.DATABASE_URL = url.href
  expect(await examine()).toMatchObject({
    status: 'fail',
    message: expect.stringContaining('read-only'),
  })
})
