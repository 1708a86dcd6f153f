import type { Sql } from './database.ts'

export interface RatedMessage {
  chatId: string
  messageId: string
  owner: string
  ratedAt: number
}

/** Lists the answers that have been rated. The rating itself is in the answer's metadata. */
export class FeedbackTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async mark(chatId: string, messageId: string, isRated: boolean): Promise<void> {
    await this.#sql.run('DELETE FROM flowhost_feedback WHERE chat_id = ? AND message_id = ?', [
      chatId,
      messageId,
    ])
    if (!isRated) return
    await this.#sql.insert(
      'INSERT INTO flowhost_feedback (chat_id, message_id, rated_at) VALUES ?',
      [[chatId, messageId, Date.now()]],
    )
  }

  /** The latest first. */
  list({ offset, limit }: { offset: number; limit: number }): Promise<RatedMessage[]> {
    return this.#sql.all(
      `SELECT chat_id AS "chatId", message_id AS "messageId", owner, rated_at AS "ratedAt"
       FROM flowhost_feedback JOIN flowhost_chats ON id = chat_id
       ORDER BY rated_at DESC, message_id LIMIT ? OFFSET ?`,
      [limit, offset],
    )
  }
}
