import { Sqlite } from '../core/sqlite.ts'
import { type Database, type Sql, storageUnavailable } from './database.ts'
import { DiskSync } from './disk-sync.ts'
import { migrate, refuseNewerFormat } from './migrations.ts'
import { explainFailure, isDamage, refuseEmptiedFile } from './sqlite-failure.ts'

/** Should `DiskSync` fall this far behind, a commit does its work. */
const maxLogPages = 16_000
/** Each open stream writes to a page of its own, which should not have to be read again. */
const cachedPages = 4000
const rowsPerInsert = 16

let lastTurn: Promise<unknown> = Promise.resolve()

/**
 * Callers share a connection, so each waits for the one before it. The queue is the whole
 * process's, as waiting for a lock blocks the thread that a second server's transaction needs.
 */
function inTurn<T>(action: () => Promise<T>): Promise<T> {
  const result = lastTurn.then(action)
  lastTurn = result.catch(() => {})
  return result
}

/** Calls the driver, and explains its failure. */
type Attempt = <T>(action: () => T) => T

export async function openSqlite(file: string): Promise<Database> {
  let damage: Error | undefined
  const attempt: Attempt = (action) => {
    try {
      return action()
    } catch (error) {
      const failure = explainFailure(error)
      if (isDamage(error)) damage = failure as Error
      throw failure
    }
  }

  await refuseEmptiedFile(file)
  const sqlite = attempt(() => new Sqlite(file))
  const sql = sqlOn(sqlite, attempt)
  const sync = file === ':memory:' ? undefined : new DiskSync(file, inTurn)

  const session: Database['session'] = (action) => inTurn(() => action(sql))

  let closed = false
  const database: Database = {
    pollMs: 250,
    get damage() {
      return damage
    },
    session: (action) =>
      closed ? Promise.reject(storageUnavailable('it is closed.', undefined)) : session(action),
    transaction: (action) =>
      database.session(async () => {
        await sql.run('BEGIN IMMEDIATE')
        try {
          const result = await action(sql)
          await sql.run('COMMIT')
          sync?.soon()
          return result
        } catch (error) {
          sqlite.rollBack()
          throw error
        }
      }),
    listen() {},
    async close() {
      if (closed) return
      closed = true
      await sync?.close()
      await session(async () => sqlite.close())
    },
  }

  try {
    await session(async () => {
      const tables = await sql.all(`SELECT 1 FROM sqlite_master WHERE name = 'flowhost_format'`)
      if (tables.length > 0) await refuseNewerFormat(sql)
      attempt(() => sqlite.useWriteAheadLog())
      await sql.script(
        `PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = ${maxLogPages};
         PRAGMA cache_size = ${cachedPages}`,
      )
    })
    await database.transaction(migrate)
    return database
  } catch (error) {
    await database.close()
    throw error
  }
}

export function sqlOn(sqlite: Sqlite, attempt: Attempt = (action) => action()): Sql {
  return {
    dialect: {
      now: `CAST(unixepoch('subsec') * 1000 AS INTEGER)`,
      forUpdate: '',
      forUpdateUnlessLocked: '',
      list: '(SELECT value FROM json_each(?))',
    },
    all: async (text, values) => attempt(() => sqlite.all(text, values)),
    run: async (text, values) => attempt(() => sqlite.run(text, values)),
    async insert(text, rows) {
      if (!rows[0]) return
      const tuple = `(${rows[0].map(() => '?').join()})`
      for (let start = 0; start < rows.length;) {
        // Each size is a prepared statement of its own, so there are only two.
        const count = rows.length - start >= rowsPerInsert ? rowsPerInsert : 1
        const statement = text.replace('VALUES ?', `VALUES ${Array(count).fill(tuple).join()}`)
        attempt(() => sqlite.run(statement, rows.slice(start, start + count).flat()))
        start += count
      }
    },
    script: async (text) => attempt(() => sqlite.exec(text)),
    // A transaction already excludes every other writer, and other processes poll.
    async lock() {},
    async notify() {},
  }
}
