import type { Sql } from './database.ts'

export interface ScheduleRecord {
  /** Its next time is the first after this: when it last fired, or got its present pattern. */
  countedFrom: number
  lastRunId: string | null
}

/** Where each schedule stands. What it does is in the app's options. */
export class ScheduleTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** A schedule that is new, or has a new pattern, has missed nothing. */
  async register(name: string, pattern: string): Promise<void> {
    await this.#sql.run(
      `INSERT INTO flowhost_schedules (name, pattern, counted_from) VALUES (?, ?, ?)
       ON CONFLICT (name) DO UPDATE SET pattern = excluded.pattern, counted_from = excluded.counted_from
       WHERE flowhost_schedules.pattern <> excluded.pattern`,
      [name, pattern, Date.now()],
    )
  }

  /** In a transaction, no other instance can fire it until that ends. */
  async get(name: string): Promise<ScheduleRecord | undefined> {
    const [record] = await this.#sql.all<ScheduleRecord>(
      `SELECT counted_from AS "countedFrom", last_run_id AS "lastRunId" FROM flowhost_schedules
       WHERE name = ? ${this.#sql.dialect.forUpdate}`,
      [name],
    )
    return record
  }

  async set(name: string, { countedFrom, lastRunId }: ScheduleRecord): Promise<void> {
    await this.#sql.run(
      'UPDATE flowhost_schedules SET counted_from = ?, last_run_id = ? WHERE name = ?',
      [countedFrom, lastRunId, name],
    )
  }
}
