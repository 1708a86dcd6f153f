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
  /** Rises with every change to the chat, its messages or its runs. */
  revision: number
}

export interface ChatQuery {
  owner: string
  limit: number
  /** Words that must all be found, each in the title or in any message. */
  text?: string
  /** The last chat of the page before. */
  after?: { updatedAt: number; id: string }
}

const columns = `id, owner, title, workflow, leaf_id AS "leafId",
  created_at AS "createdAt", updated_at AS "updatedAt", revision`

const maxSearchWords = 12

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

  /** Waits for any other transaction that has reserved this id, which no chat need have yet. */
  reserve(id: string): Promise<void> {
    return this.#sql.lock(`flowhost chat ${id}`)
  }

  /** In a transaction, the chat and its messages then stay as they are until it ends. */
  async get(id: string): Promise<ChatRecord | undefined> {
    const [chat] = await this.#sql.all<ChatRecord>(
      `SELECT ${columns} FROM flowhost_chats WHERE id = ? ${this.#sql.dialect.forUpdate}`,
      [id],
    )
    return chat
  }

  list({ owner, limit, text = '', after }: ChatQuery): Promise<ChatRecord[]> {
    const conditions = ['owner = ?']
    const values: Value[] = [owner]
    if (after) {
      conditions.push('(updated_at, id) < (?, ?)')
      values.push(after.updatedAt, after.id)
    }
    for (const word of [...new Set(searchable(text).match(/\S+/g))].slice(0, maxSearchWords)) {
      conditions.push(`(search_text LIKE ? ESCAPE '!' OR EXISTS (
        SELECT 1 FROM flowhost_messages AS message
        WHERE message.chat_id = chat.id AND message.search_text LIKE ? ESCAPE '!'))`)
      const pattern = `%${word.replace(/[!%_]/g, '!$&')}%`
      values.push(pattern, pattern)
    }
    return this.#sql.all(
      `SELECT ${columns} FROM flowhost_chats AS chat WHERE ${conditions.join(' AND ')}
       ORDER BY updated_at DESC, id DESC LIMIT ?`,
      [...values, limit],
    )
  }

  async rename(id: string, title: string): Promise<void> {
    await this.#change(id, 'title = ?, search_text = ?', [storable(title), searchable(title)])
  }

  async selectLeaf(id: string, leafId: string): Promise<void> {
    await this.#change(id, 'leaf_id = ?', [leafId])
  }

  /** Records a new last message, which also moves the chat to the top of the list. */
  async advance(id: string, leafId: string, workflow: string): Promise<void> {
    await this.#change(id, 'leaf_id = ?, workflow = ?, updated_at = ?', [
      leafId,
      workflow,
      Date.now(),
    ])
  }

  /** Records that one of its messages or runs has changed. It locks the chat, as `get` does. */
  async touch(id: string): Promise<void> {
    await this.#sql.run('UPDATE flowhost_chats SET revision = revision + 1 WHERE id = ?', [id])
  }

  /** Its messages and runs go with it. */
  async delete(id: string): Promise<void> {
    await this.#sql.run(
      `DELETE FROM flowhost_log
       WHERE answer_id IN (SELECT answer_id FROM flowhost_runs WHERE chat_id = ?
         UNION SELECT id FROM flowhost_messages WHERE chat_id = ? AND asked_by IS NOT NULL)`,
      [id, id],
    )
    await this.#sql.run('DELETE FROM flowhost_chats WHERE id = ?', [id])
  }

  /** A chat is in use, however old, while it is being answered or has a time to wake at. */
  async unusedSince(time: number, limit: number): Promise<string[]> {
    const rows = await this.#sql.all<{ id: string }>(
      `SELECT id FROM flowhost_chats AS chat WHERE updated_at < ? AND NOT EXISTS (
         SELECT 1 FROM flowhost_runs WHERE chat_id = chat.id AND (status = 'running' OR wake_at IS NOT NULL))
       LIMIT ? ${this.#sql.dialect.forUpdateUnlessLocked}`,
      [time, limit],
    )
    return rows.map(({ id }) => id)
  }

  async #change(id: string, assignments: string, values: Value[]): Promise<void> {
    await this.#sql.run(
      `UPDATE flowhost_chats SET ${assignments}, revision = revision + 1 WHERE id = ?`,
      [...values, id],
    )
  }
}
