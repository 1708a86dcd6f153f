import { copyFile, mkdir, rename } from 'node:fs/promises'
import { dirname } from 'node:path'
import { copySqlite, removeSqlite } from '../core/sqlite-files.ts'
import { Sqlite } from '../core/sqlite.ts'
import { openAsItIs, type StoreLocation } from './as-it-is.ts'
import type { Database, Sql, Value } from './database.ts'
import type { Instance } from './lease-table.ts'
import { migrate, refuseNewerFormat } from './migrations.ts'
import { openSqlite, sqlOn } from './sqlite-database.ts'
import { explainFailure } from './sqlite-failure.ts'

export type { StoreLocation }

type Row = Record<string, Value>

/** Messages can be megabytes each. */
const rowsAtOnce = 20
/** Leases and sign-ins are of the moment. Every other table is copied, whatever a migration adds. */
const passing = ['flowhost_instances', 'flowhost_sessions']

/** Who uses a store, and whether it holds a chat. It is not changed, or migrated. */
export async function lookInto(
  store: StoreLocation,
): Promise<{ instances: Instance[]; hasChats: boolean }> {
  const found = await reading(store, async (sql) => ({
    instances: await sql.all<Instance>(
      `SELECT id, host, pid FROM flowhost_instances WHERE lease_until > ${sql.dialect.now}`,
    ),
    hasChats: (await sql.all('SELECT 1 FROM flowhost_chats LIMIT 1')).length > 0,
  }))
  return found ?? { instances: [], hasChats: false }
}

/** Writes the chats of one moment to the SQLite file `target`. The source is not changed, or migrated. */
export async function copyOut(source: StoreLocation, target: string): Promise<void> {
  await reading(source, async (from) => {
    if (source.url) return withSqlite(target, (to) => copyOutOfPostgres(from, to))
    copySqlite(source.file, target)
  })
  await withSqlite(target, async (sql) => {
    await sql.script('PRAGMA secure_delete = ON')
    const tables = await tablesOf(sql)
    if (tables.length === 0) return migrate(sql)
    for (const table of tables) if (passing.includes(table)) await sql.run(`DELETE FROM ${table}`)
  })
}

async function copyOutOfPostgres(from: Sql, to: Sql): Promise<void> {
  await to.script('BEGIN')
  await migrate(to, await refuseNewerFormat(from))
  for (const table of await copiedTables(to)) {
    await from.script(`DECLARE ${table}_rows NO SCROLL CURSOR FOR SELECT * FROM ${table}`)
    await copyRows(to, table, () => from.all(`FETCH ${rowsAtOnce} FROM ${table}_rows`))
  }
  await to.script('COMMIT')
}

/**
 * Replaces all that `target` holds by the chats in the SQLite file `source`. `first` runs once they
 * are known to be readable, and the target is as it was if that fails.
 */
export async function copyIn(
  source: string,
  target: StoreLocation,
  first: () => Promise<void>,
): Promise<void> {
  const staged = `${target.file}.restoring`
  await mkdir(dirname(staged), { recursive: true })
  await removeSqlite(staged)
  await copyFile(source, staged)
  let postgres: Database | undefined
  try {
    // Opening brings it to the current format, and refuses a damaged or newer one.
    await (await openSqlite(staged)).close()
    if (target.url) postgres = await openPostgres(target.url)
    await first()
    if (postgres) {
      return await postgres.transaction((to) =>
        withSqlite(staged, (from) => copyIntoPostgres(from, to)),
      )
    }
    await removeSqlite(target.file)
    await rename(staged, target.file)
  } finally {
    await postgres?.close()
    await removeSqlite(staged)
  }
}

async function copyIntoPostgres(from: Sql, to: Sql): Promise<void> {
  const tables = await copiedTables(from)
  await to.script(`TRUNCATE ${tables.join()}`)
  for (const table of tables) {
    let last: Value = 0
    await copyRows(to, table, async () => {
      const rows = await from.all<Row>(
        `SELECT rowid AS _row, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${rowsAtOnce}`,
        [last],
      )
      last = rows.at(-1)?._row ?? last
      return rows.map(({ _row, ...row }) => row)
    })
  }
}

async function copyRows(to: Sql, table: string, nextRows: () => Promise<Row[]>): Promise<void> {
  for (let rows = await nextRows(); rows[0]; rows = await nextRows()) {
    const columns = Object.keys(rows[0])
    await to.insert(
      `INSERT INTO ${table} (${columns.map((name) => `"${name}"`).join()}) VALUES ?`,
      rows.map((row) => columns.map((name) => row[name] ?? null)),
    )
  }
}

async function reading<T>(
  store: StoreLocation,
  action: (sql: Sql) => Promise<T>,
): Promise<T | undefined> {
  const { read, close } = await openAsItIs(store)
  return read(action).finally(close)
}

async function openPostgres(url: string): Promise<Database> {
  return (await import('./postgres-database.ts')).openPostgres(url)
}

/** Those of a SQLite file, in the order in which they were made: a row comes after those that it refers to. */
async function tablesOf(sql: Sql): Promise<string[]> {
  const tables = await sql.all<{ name: string }>(
    `SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'flowhost%' ORDER BY rowid`,
  )
  return tables.map(({ name }) => name)
}

/** The format is set by the migrations. */
async function copiedTables(sql: Sql): Promise<string[]> {
  return (await tablesOf(sql)).filter((name) => ![...passing, 'flowhost_format'].includes(name))
}

async function withSqlite<T>(file: string, action: (sql: Sql) => Promise<T>): Promise<T> {
  let sqlite: Sqlite | undefined
  try {
    sqlite = new Sqlite(file)
    return await action(sqlOn(sqlite))
  } catch (error) {
    throw explainFailure(error)
  } finally {
    sqlite?.close()
  }
}
