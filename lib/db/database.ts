import { FlowhostError } from '../core/error.ts'

export type Value = string | number | null

/** The few places where SQLite and PostgreSQL differ. */
export interface Dialect {
  /** The database's clock, in milliseconds. Leases use it, so hosts' clocks may disagree. */
  now: string
  /** Ends a `SELECT` whose rows must not change before the transaction ends. */
  forUpdate: string
  /** Like `forUpdate`, passing over rows that another transaction holds. */
  forUpdateUnlessLocked: string
  /** Follows `IN`, and takes one JSON array of strings. */
  list: string
}

/** Runs statements whose values are marked `?`. */
export interface Sql {
  readonly dialect: Dialect
  all<Row>(text: string, values?: Value[]): Promise<Row[]>
  /** Returns the number of rows changed. */
  run(text: string, values?: Value[]): Promise<number>
  /** Runs `text`, in which `VALUES ?` stands for all of `rows`. */
  insert(text: string, rows: Value[][]): Promise<void>
  /** Runs several statements that take no values. */
  script(text: string): Promise<void>
  /** Waits for every other transaction that locked `name`. */
  lock(name: string): Promise<void>
  /** Tells other instances, once the transaction commits, that these topics have news. */
  notify(topics: string[]): Promise<void>
}

export interface Database {
  /** How often to look for changes that `listen` did not report. */
  readonly pollMs: number
  /** Set once a statement has met damage, which other statements may well not touch. */
  readonly damage?: Error
  /** Runs statements outside a transaction. */
  session<T>(action: (sql: Sql) => Promise<T>): Promise<T>
  /** `action` may run twice, so it must do nothing but use `sql`. */
  transaction<T>(action: (sql: Sql) => Promise<T>): Promise<T>
  listen(listener: (topic: string) => void): void
  close(): Promise<void>
}

export function storageFull(cause: unknown): FlowhostError {
  return new FlowhostError(
    'storage_full',
    'The disk that stores chats is full. Free some space and try again.',
    { cause },
  )
}

export function storageUnavailable(reason: string, cause: unknown): FlowhostError {
  return new FlowhostError('storage_unavailable', `The chat database is unavailable: ${reason}`, {
    cause,
  })
}
