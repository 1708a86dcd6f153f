import type { Sql } from './database.ts'

/** A link to a branch as it stood. Messages never change their text, so no copy is kept. */
export interface ShareRecord {
  token: string
  chatId: string
  leafId: string
  /** How many parts each message had, joined by commas. Later edits add parts to any of them. */
  partCounts: string
  title: string
  createdAt: number
}

const columns = `token, chat_id AS "chatId", leaf_id AS "leafId", part_counts AS "partCounts", title,
  created_at AS "createdAt"`

export class ShareTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async create({
    token,
    chatId,
    leafId,
    partCounts,
    title,
    createdAt,
  }: ShareRecord): Promise<void> {
    await this.#sql.insert(
      'INSERT INTO flowhost_shares (token, chat_id, leaf_id, part_counts, title, created_at) VALUES ?',
      [[token, chatId, leafId, partCounts, title, createdAt]],
    )
  }

  async get(token: string): Promise<ShareRecord | undefined> {
    return (
      await this.#sql.all<ShareRecord>(`SELECT ${columns} FROM flowhost_shares WHERE token = ?`, [
        token,
      ])
    )[0]
  }

  of(chatId: string): Promise<ShareRecord[]> {
    return this.#sql.all(`SELECT ${columns} FROM flowhost_shares WHERE chat_id = ?`, [chatId])
  }

  async deleteAllOf(chatId: string): Promise<void> {
    await this.#sql.run('DELETE FROM flowhost_shares WHERE chat_id = ?', [chatId])
  }
}
