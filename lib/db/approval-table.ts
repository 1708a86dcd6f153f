import type { Sql } from './database.ts'

export interface ApprovalRecord {
  /** The run's id, a dot, and the id that the question has within the run. */
  id: string
  runId: string
  createdAt: number
}

const columns = 'id, run_id AS "runId", created_at AS "createdAt"'

/** The open questions that someone other than a run's own user must answer. The run holds their content. */
export class ApprovalTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** Makes `ids` the run's open approvals. */
  async replace(runId: string, ids: string[]): Promise<void> {
    await this.#sql.run(
      `DELETE FROM flowhost_approvals WHERE run_id = ? AND id NOT IN ${this.#sql.dialect.list}`,
      [runId, JSON.stringify(ids)],
    )
    const now = Date.now()
    await this.#sql.insert(
      'INSERT INTO flowhost_approvals (id, run_id, created_at, announce_at) VALUES ? ON CONFLICT DO NOTHING',
      ids.map((id) => [id, runId, now, now]),
    )
  }

  async delete(id: string): Promise<void> {
    await this.#sql.run('DELETE FROM flowhost_approvals WHERE id = ?', [id])
  }

  /** Oldest first. */
  all(): Promise<ApprovalRecord[]> {
    return this.#sql.all(`SELECT ${columns} FROM flowhost_approvals ORDER BY created_at, id`)
  }

  async get(id: string): Promise<ApprovalRecord | undefined> {
    const query = `SELECT ${columns} FROM flowhost_approvals WHERE id = ?`
    return (await this.#sql.all<ApprovalRecord>(query, [id]))[0]
  }

  /** Those that the app is yet to be told of. No instance is given them again before `until`. */
  reserveUnannounced(now: number, until: number, limit: number): Promise<ApprovalRecord[]> {
    return this.#sql.all(
      `UPDATE flowhost_approvals SET announce_at = ? WHERE id IN (
         SELECT id FROM flowhost_approvals WHERE announce_at <= ? ORDER BY announce_at LIMIT ?
         ${this.#sql.dialect.forUpdateUnlessLocked}) RETURNING ${columns}`,
      [until, now, limit],
    )
  }

  async markAnnounced(id: string): Promise<void> {
    await this.#sql.run('UPDATE flowhost_approvals SET announce_at = NULL WHERE id = ?', [id])
  }
}
