import type { Sql } from './database.ts'
import { searchable } from './text-column.ts'

type Part = { type: string; [key: string]: unknown }

/** A chat's messages form a tree: an edit or a regenerated answer is a second child. */
export interface MessageRecord {
  id: string
  parentId: string | null
  role: 'system' | 'user' | 'assistant'
  parts: Part[]
  metadata: Record<string, unknown>
}

type MessageRow = Omit<MessageRecord, 'parts' | 'metadata'> & { parts: string; metadata: string }

const columns = 'id, parent_id AS "parentId", role, parts, metadata'

export class MessageTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /** Every branch, oldest message first. */
  async list(chatId: string): Promise<MessageRecord[]> {
    const rows = await this.#sql.all<MessageRow>(
      `SELECT ${columns} FROM flowhost_messages WHERE chat_id = ? ORDER BY position`,
      [chatId],
    )
    return rows.map(toRecord)
  }

  async get(chatId: string, id: string): Promise<MessageRecord | undefined> {
    const [row] = await this.#sql.all<MessageRow>(
      `SELECT ${columns} FROM flowhost_messages WHERE chat_id = ? AND id = ?`,
      [chatId, id],
    )
    return row && toRecord(row)
  }

  async add(chatId: string, messages: MessageRecord[]): Promise<void> {
    const [row] = await this.#sql.all<{ stored: number }>(
      'SELECT count(*) AS stored FROM flowhost_messages WHERE chat_id = ?',
      [chatId],
    )
    await this.#sql.insert(
      `INSERT INTO flowhost_messages
         (chat_id, id, position, parent_id, role, parts, metadata, search_text) VALUES ?`,
      messages.map(({ id, parentId, role, parts, metadata }, index) => [
        chatId,
        id,
        (row?.stored ?? 0) + index,
        parentId,
        role,
        JSON.stringify(parts),
        JSON.stringify(metadata),
        searchable(parts.map((part) => (part.type === 'text' ? part.text : '')).join(' ')),
      ]),
    )
  }

  /** Changes data parts and metadata. A message's text and its place in the tree never change. */
  async update(chatId: string, { id, parts, metadata }: MessageRecord): Promise<void> {
    await this.#sql.run(
      'UPDATE flowhost_messages SET parts = ?, metadata = ? WHERE chat_id = ? AND id = ?',
      [JSON.stringify(parts), JSON.stringify(metadata), chatId, id],
    )
  }
}

function toRecord(row: MessageRow): MessageRecord {
  return { ...row, parts: JSON.parse(row.parts), metadata: JSON.parse(row.metadata) }
}
