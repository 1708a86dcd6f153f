import type { Sql, Value } from './database.ts'
import { searchable, storable } from './text-column.ts'

export interface ChatRecord {
  id: string
  owner: string
  title: string
  workflow: string
  /** The last message of the selected branch. */
  leafId: string | null
  createdAt: number
  updatedAt: number
}

export interface ChatQuery {
  owner: string
  limit: number
  /** Words to find in a title or a message. */
  text?: string
  /** The last chat of the page before. */
  after?: { updatedAt: number; id: string }
}

const columns = `id, owner, title, workflow, leaf_id AS "leafId",
  created_at AS "createdAt", updated_at AS "updatedAt"`

export class ChatTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** Returns false, and changes nothing, when the id is taken. */
  async create(chat: ChatRecord): Promise<boolean> {
    const { id, owner, title, workflow, leafId, createdAt, updatedAt } = chat
    const created = await this.#sql.run(
      `INSERT INTO flowhost_chats
         (id, owner, title, search_text, workflow, leaf_id, created_at, updated_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
      [id, owner, storable(title), searchable(title), workflow, leafId, createdAt, updatedAt],
    )
    return created > 0
  }

  /** In a transaction, the chat and its messages then stay as they are until it ends. */
  async get(id: string): Promise<ChatRecord | undefined> {
    const [chat] = await this.#sql.all<ChatRecord>(
      `SELECT ${columns} FROM flowhost_chats WHERE id = ? ${this.#sql.dialect.forUpdate}`,
      [id],
    )
    return chat
  }

  list({ owner, limit, text, after }: ChatQuery): Promise<ChatRecord[]> {
    const conditions = ['owner = ?']
    const values: Value[] = [owner]
    if (after) {
      conditions.push('(updated_at, id) < (?, ?)')
      values.push(after.updatedAt, after.id)
    }
    if (text) {
      conditions.push(`(search_text LIKE ? ESCAPE '!' OR EXISTS (
        SELECT 1 FROM flowhost_messages AS message
        WHERE message.chat_id = chat.id AND message.search_text LIKE ? ESCAPE '!'))`)
      const pattern = `%${searchable(text).replace(/[!%_]/g, '!$&')}%`
      values.push(pattern, pattern)
    }
    return this.#sql.all(
      `SELECT ${columns} FROM flowhost_chats AS chat WHERE ${conditions.join(' AND ')}
       ORDER BY updated_at DESC, id DESC LIMIT ?`,
      [...values, limit],
    )
  }

  async any(): Promise<boolean> {
    return (await this.#sql.all('SELECT 1 FROM flowhost_chats LIMIT 1')).length > 0
  }

  async rename(id: string, title: string): Promise<void> {
    await this.#sql.run('UPDATE flowhost_chats SET title = ?, search_text = ? WHERE id = ?', [
      storable(title),
      searchable(title),
      id,
    ])
  }

  async selectLeaf(id: string, leafId: string): Promise<void> {
    await this.#sql.run('UPDATE flowhost_chats SET leaf_id = ? WHERE id = ?', [leafId, id])
  }

  /** Records a new last message, which also moves the chat to the top of the list. */
  async advance(id: string, leafId: string, workflow: string): Promise<void> {
    await this.#sql.run(
      'UPDATE flowhost_chats SET leaf_id = ?, workflow = ?, updated_at = ? WHERE id = ?',
      [leafId, workflow, Date.now(), id],
    )
  }

  /** Its messages and runs go with it. */
  async delete(id: string): Promise<void> {
    await this.#sql.run(
      `DELETE FROM flowhost_log
       WHERE answer_id IN (SELECT answer_id FROM flowhost_runs WHERE chat_id = ?)`,
      [id],
    )
    await this.#sql.run('DELETE FROM flowhost_chats WHERE id = ?', [id])
  }

  /** Chats that are being answered are in use, however old their last message is. */
  async unusedSince(time: number, limit: number): Promise<string[]> {
    const rows = await this.#sql.all<{ id: string }>(
      `SELECT id FROM flowhost_chats AS chat WHERE updated_at < ? AND NOT EXISTS (
         SELECT 1 FROM flowhost_runs WHERE chat_id = chat.id AND status = 'running')
       LIMIT ? ${this.#sql.dialect.forUpdateUnlessLocked}`,
      [time, limit],
    )
    return rows.map(({ id }) => id)
  }
}
