import type { Sql } from './database.ts'

/** Who is signed in. `id` is a hash of the cookie, so the store holds no credential. */
export class SessionTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async create(id: string, content: string, lifeMs: number): Promise<void> {
    const { now } = this.#sql.dialect
    await this.#sql.run(`DELETE FROM flowhost_sessions WHERE expires_at <= ${now}`)
    await this.#sql.run(
      `INSERT INTO flowhost_sessions (id, content, expires_at) VALUES (?, ?, ${now} + ?)`,
      [id, content, lifeMs],
    )
  }

  async get(id: string): Promise<string | undefined> {
    const [session] = await this.#sql.all<{ content: string }>(
      `SELECT content FROM flowhost_sessions WHERE id = ? AND expires_at > ${this.#sql.dialect.now}`,
      [id],
    )
    return session?.content
  }

  async delete(id: string): Promise<void> {
    await this.#sql.run('DELETE FROM flowhost_sessions WHERE id = ?', [id])
  }
}
