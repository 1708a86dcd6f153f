import type { Sql } from './database.ts'

/** A user as they were last seen. */
export interface Profile {
  name?: string
  groups: string[]
}

/** Who is signed in, and who has been. `id` is a hash of the cookie, which the store never holds. */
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

  async saveProfile(owner: string, profile: Profile): Promise<void> {
    await this.#sql.run(
      `INSERT INTO flowhost_people (owner, profile) VALUES (?, ?)
       ON CONFLICT (owner) DO UPDATE SET profile = excluded.profile`,
      [owner, JSON.stringify(profile)],
    )
  }

  async profilesOf(owners: string[]): Promise<Map<string, Profile>> {
    const rows = await this.#sql.all<{ owner: string; profile: string }>(
      `SELECT owner, profile FROM flowhost_people WHERE owner IN ${this.#sql.dialect.list}`,
      [JSON.stringify([...new Set(owners)])],
    )
    return new Map(rows.map(({ owner, profile }) => [owner, JSON.parse(profile)]))
  }
}
