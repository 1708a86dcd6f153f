import { mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type Libsql from 'libsql'
import { codeOf } from './error.ts'
import { packageRoot } from './package-root.ts'

const busyTimeoutMs = 5000

export type SqlValue = string | number | boolean | Uint8Array | null | undefined

/**
 * The one way to libsql. The driver aborts the whole process on a boolean, or on a Buffer given
 * as the argument list, so values always go in an array and are converted first.
 */
export class Sqlite {
  readonly #database: Libsql.Database
  readonly #statements = new Map<string, Libsql.Statement>()
  #usesLog = false

  /** Opens or creates `file`, or a private database for `:memory:`. */
  constructor(file: string) {
    if (file !== ':memory:') mkdirSync(dirname(file), { recursive: true })
    const Database = loadDriver<typeof Libsql>('libsql')
    this.#database = new Database(file)
    this.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`)
  }

  /** Call it after checking the file's version, since it writes to the file. What is deleted is overwritten. */
  useWriteAheadLog(): void {
    for (const deadline = Date.now() + busyTimeoutMs; !this.#usesLog;) {
      try {
        this.exec(
          'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON',
        )
        this.#usesLog = true
      } catch (error) {
        // When two processes switch a new file at once, one is refused without the usual wait.
        if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error
      }
    }
  }

  /** Runs statements that take no values. */
  exec(sql: string): void {
    this.#database.exec(sql)
  }

  /** Runs one statement and returns the number of rows that it changed. */
  run(sql: string, values: readonly SqlValue[] = []): number {
    return this.#prepare(sql).run(values.map(bindable)).changes
  }

  all<Row>(sql: string, values: readonly SqlValue[] = []): Row[] {
    return this.#prepare(sql).all(values.map(bindable)) as Row[]
  }

  get<Row>(sql: string, values: readonly SqlValue[] = []): Row | undefined {
    return this.all<Row>(sql, values)[0]
  }

  transaction<T>(action: () => T): T {
    this.exec('BEGIN IMMEDIATE')
    try {
      const result = action()
      this.exec('COMMIT')
      return result
    } catch (error) {
      this.rollBack()
      throw error
    }
  }

  /** Some errors, a full disk among them, have already ended the transaction. */
  rollBack(): void {
    if (this.#database.inTransaction) this.exec('ROLLBACK')
  }

  close(): void {
    if (this.#usesLog) this.#emptyLog()
    this.#statements.clear()
    this.#database.close()
  }

  /** The log holds old pages, deleted text among them, and the driver closes too late to remove it. */
  #emptyLog(): void {
    this.#usesLog = false
    try {
      this.exec('PRAGMA busy_timeout = 500; PRAGMA wal_checkpoint(TRUNCATE)')
    } catch {
      // Nothing is lost, and the next process to close the file empties it.
    }
  }

  #prepare(sql: string): Libsql.Statement {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#database.prepare(sql)
      this.#statements.set(sql, statement)
    }
    return statement
  }
}

/** A connection whose statements run on another thread, and take no values. */
export interface BackgroundSqlite {
  exec(sql: string): Promise<void>
  close(): void
}

export function openInBackground(file: string): BackgroundSqlite {
  const Database = loadDriver<new (file: string) => BackgroundSqlite>('libsql/promise')
  return new Database(file)
}

/** Loaded on use and at run time: a native module must stay out of Next's bundle. */
function loadDriver<Driver>(name: string): Driver {
  return createRequire(join(/* turbopackIgnore: true */ packageRoot, 'package.json'))(name)
}

function bindable(value: SqlValue): string | number | Buffer | null {
  if (value === undefined || value === null) return null
  if (typeof value === 'boolean') return Number(value)
  if (typeof value === 'string') return value.toWellFormed()
  if (typeof value === 'number' && Number.isFinite(value)) return value
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length)
  throw new TypeError(`SQLite cannot store the value ${String(value)}.`)
}
