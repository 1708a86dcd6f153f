import type { Sql } from './database.ts'

/** One of a run's past checkpoints, with all that it takes to go on from there, as JSON. */
export interface RewindRecord {
  number: number
  content: string
}

/** Only dev mode writes here. */
export class RewindTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** A run that was recovered passes a number again. */
  async save(runId: string, { number, content }: RewindRecord): Promise<void> {
    await this.#sql.run(
      `INSERT INTO flowhost_rewinds (run_id, number, content) VALUES (?, ?, ?)
       ON CONFLICT (run_id, number) DO UPDATE SET content = excluded.content`,
      [runId, number, content],
    )
  }

  async get(runId: string, number: number): Promise<string | undefined> {
    const [row] = await this.#sql.all<{ content: string }>(
      'SELECT content FROM flowhost_rewinds WHERE run_id = ? AND number = ?',
      [runId, number],
    )
    return row?.content
  }
}
