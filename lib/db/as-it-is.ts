// A backup, or a check before a deploy, must not migrate the store. The server that is still
// running could then no longer open it.
import { existsSync } from 'node:fs'
import { Sqlite } from '../core/sqlite.ts'
import type { Sql } from './database.ts'
import { sqlOn } from './sqlite-database.ts'
import { explainFailure, refuseEmptiedFile } from './sqlite-failure.ts'

/** PostgreSQL if there is a URL, and otherwise the file. */
export interface StoreLocation {
  url?: string
  file: string
}

export interface StoreAsItIs {
  /** `action` sees one moment of the store. It is not called for one that no server has set up. */
  read<T>(action: (sql: Sql) => Promise<T>): Promise<T | undefined>
  close(): Promise<void>
}

/** Opens a store for reading, in whatever format it has. */
export function openAsItIs({ url, file }: StoreLocation): Promise<StoreAsItIs> {
  return url ? fromPostgres(url) : fromSqlite(file)
}

async function fromPostgres(url: string): Promise<StoreAsItIs> {
  const { openPostgres } = await import('./postgres-database.ts')
  const { transaction, close } = await openPostgres(url, { asItIs: true })
  const read: StoreAsItIs['read'] = (action) =>
    transaction(async (sql) => {
      await sql.script('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY')
      const found = await sql.all(`SELECT 1 WHERE to_regclass('flowhost_format') IS NOT NULL`)
      return found.length > 0 ? action(sql) : undefined
    })
  return { read, close }
}

async function fromSqlite(file: string): Promise<StoreAsItIs> {
  if (!existsSync(file)) return { read: async () => undefined, close: async () => {} }
  await refuseEmptiedFile(file)
  let sqlite: Sqlite | undefined
  const read: StoreAsItIs['read'] = async (action) => {
    try {
      const sql = sqlOn((sqlite ??= new Sqlite(file)))
      await sql.script('BEGIN')
      const found = await sql.all(`SELECT 1 FROM sqlite_master WHERE name = 'flowhost_format'`)
      return found.length > 0 ? await action(sql) : undefined
    } catch (error) {
      throw explainFailure(error)
    } finally {
      sqlite?.rollBack()
    }
  }
  return { read, close: async () => sqlite?.close() }
}
