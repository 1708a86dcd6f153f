import { copyFile, mkdir, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { Sqlite } from '../core/sqlite.ts'
import type { Database, Sql, Value } from './database.ts'
import { migrate, refuseNewerFormat } from './migrations.ts'
import { openSqlite, sqlOn } from './sqlite-database.ts'
import { explainFailure, refuseEmptiedFile } from './sqlite-failure.ts'

/** Messages can be megabytes each. */
const rowsAtOnce = 20
/** Leases and sign-ins are of the moment, and the format is set by the migrations. */
const notCopied = /^flowhost_(instances|sessions|format)$/

type Row = Record<string, Value>

/** Writes the chats of one moment to the SQLite file `target`. The source is not changed, or migrated. */
export async function copyOut(
  source: { url?: string; file: string },
  target: string,
): Promise<void> {
  if (source.url) return copyOutOfPostgres(source.url, target)
  await refuseEmptiedFile(source.file)
  withSqlite(source.file, (sqlite) => sqlite.run('VACUUM INTO ?', [target]))
  withSqlite(target, (sqlite) => {
    sqlite.exec('PRAGMA secure_delete = ON')
    for (const table of allTables(sqlite).filter((name) => /instances|sessions/.test(name))) {
      sqlite.exec(`DELETE FROM ${table}`)
    }
  })
}

async function copyOutOfPostgres(url: string, target: string): Promise<void> {
  const { openPostgres } = await import('./postgres-database.ts')
  const source = await openPostgres(url, { asItIs: true })
  const copy = new Sqlite(target)
  try {
    await source.transaction(async (sql) => {
      await sql.script(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`)
      copy.exec('BEGIN')
      const to = sqlOn(copy)
      await migrate(to, await refuseNewerFormat(sql))
      for (const table of copiedTables(copy)) {
        await sql.script(`DECLARE ${table}_rows NO SCROLL CURSOR FOR SELECT * FROM ${table}`)
        for (let rows; (rows = await sql.all<Row>(`FETCH ${rowsAtOnce} FROM ${table}_rows`))[0];) {
          await insertRows(to, table, rows)
        }
      }
      copy.exec('COMMIT')
    })
  } finally {
    copy.close()
    await source.close()
  }
}

/** Replaces all that `target` holds by the chats in the SQLite file `source`, which is left as it is. */
export async function copyIn(
  source: string,
  target: { url?: string; file: string },
): Promise<void> {
  const staged = `${target.file}.restoring`
  await mkdir(dirname(staged), { recursive: true })
  await removeDatabase(staged)
  await copyFile(source, staged)
  try {
    // Opening brings it to the current format, and refuses a damaged or newer one.
    await (await openSqlite(staged)).close()
    if (target.url) {
      const { openPostgres } = await import('./postgres-database.ts')
      await copyIntoPostgres(staged, await openPostgres(target.url))
    } else {
      await removeDatabase(target.file)
      await rename(staged, target.file)
    }
  } finally {
    await removeDatabase(staged)
  }
}

async function copyIntoPostgres(file: string, target: Database): Promise<void> {
  const source = new Sqlite(file)
  try {
    await target.transaction(async (sql) => {
      const tables = copiedTables(source)
      await sql.script(`TRUNCATE ${tables.join()}`)
      for (const table of tables) {
        const page = `SELECT rowid AS at, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${rowsAtOnce}`
        for (
          let rows = source.all<Row>(page, [0]);
          rows[0];
          rows = source.all(page, [rows.at(-1)!.at])
        ) {
          await insertRows(
            sql,
            table,
            rows.map(({ at, ...row }) => row),
          )
        }
      }
    })
  } finally {
    source.close()
    await target.close()
  }
}

function insertRows(sql: Sql, table: string, rows: Row[]): Promise<void> {
  const columns = Object.keys(rows[0]!)
  return sql.insert(
    `INSERT INTO ${table} (${columns.join()}) VALUES ?`,
    rows.map((row) => columns.map((name) => row[name] ?? null)),
  )
}

/** In the order in which they were made, so that a row comes after those that it refers to. */
function allTables(sqlite: Sqlite): string[] {
  const query = `SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'flowhost%' ORDER BY rowid`
  return sqlite.all<{ name: string }>(query).map(({ name }) => name)
}

function copiedTables(sqlite: Sqlite): string[] {
  return allTables(sqlite).filter((name) => !notCopied.test(name))
}

function withSqlite(file: string, action: (sqlite: Sqlite) => void): void {
  let sqlite: Sqlite | undefined
  try {
    action((sqlite = new Sqlite(file)))
  } catch (error) {
    throw explainFailure(error)
  } finally {
    sqlite?.close()
  }
}

async function removeDatabase(file: string): Promise<void> {
  for (const suffix of ['-wal', '-shm', '']) await rm(file + suffix, { force: true })
}
