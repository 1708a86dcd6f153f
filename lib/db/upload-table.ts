import type { Sql } from './database.ts'
import { storable } from './text-column.ts'

export interface UploadRecord {
  id: string
  owner: string
  name: string
  type: string
  size: number
}

const unattached = `NOT EXISTS (
  SELECT 1 FROM flowhost_chat_uploads WHERE upload_id = flowhost_uploads.id)`

export class UploadTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /**
   * Gives the problem that is on record. An upload that was there already keeps its own, and counts
   * as uploaded now, for the sweep.
   */
  async create(upload: UploadRecord, problem: string | null): Promise<string | null> {
    const { id, owner, name, type, size } = upload
    const [row] = await this.#sql.all<{ problem: string | null }>(
      `INSERT INTO flowhost_uploads (id, owner, name, type, size, created_at, problem)
       VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET created_at =
         CASE WHEN ${unattached} THEN excluded.created_at ELSE flowhost_uploads.created_at END
       RETURNING problem`,
      [id, owner, storable(name), type, size, Date.now(), problem],
    )
    return row!.problem
  }

  /** Records why the file's text cannot be searched, or with null, that it can. */
  async noteProblem(id: string, problem: string | null): Promise<void> {
    await this.#sql.run('UPDATE flowhost_uploads SET problem = ? WHERE id = ?', [
      problem && storable(problem),
      id,
    ])
  }

  async get(id: string): Promise<UploadRecord | undefined> {
    const [upload] = await this.#sql.all<UploadRecord>(
      'SELECT id, owner, name, type, size FROM flowhost_uploads WHERE id = ?',
      [id],
    )
    return upload
  }

  async attach(chatId: string, ids: string[]): Promise<void> {
    await this.#sql.insert(
      'INSERT INTO flowhost_chat_uploads (chat_id, upload_id) VALUES ? ON CONFLICT DO NOTHING',
      ids.map((id) => [chatId, id]),
    )
  }

  /** Oldest first. */
  async idsIn(chatId: string): Promise<string[]> {
    return this.#ids(
      `SELECT id FROM flowhost_chat_uploads JOIN flowhost_uploads ON id = upload_id
       WHERE chat_id = ? ORDER BY created_at, id`,
      [chatId],
    )
  }

  /** Why each of a chat's uploads that cannot be searched cannot, by its id. */
  async problemsIn(chatId: string): Promise<Map<string, string>> {
    const rows = await this.#sql.all<{ id: string; problem: string }>(
      `SELECT id, problem FROM flowhost_chat_uploads JOIN flowhost_uploads ON id = upload_id
       WHERE chat_id = ? AND problem IS NOT NULL`,
      [chatId],
    )
    return new Map(rows.map(({ id, problem }) => [id, problem]))
  }

  /** Forgets those of `ids` that no chat uses, and returns them. */
  async deleteUnattached(ids: string[]): Promise<string[]> {
    return this.#ids(
      `DELETE FROM flowhost_uploads WHERE id IN ${this.#sql.dialect.list} AND ${unattached}
       RETURNING id`,
      [JSON.stringify(ids)],
    )
  }

  /** Forgets uploads that were made before `time` and that no chat uses, and returns them. */
  async deleteUnattachedSince(time: number): Promise<string[]> {
    return this.#ids(
      `DELETE FROM flowhost_uploads WHERE created_at < ? AND ${unattached} RETURNING id`,
      [time],
    )
  }

  async #ids(text: string, values: (string | number)[]): Promise<string[]> {
    return (await this.#sql.all<{ id: string }>(text, values)).map(({ id }) => id)
  }
}
