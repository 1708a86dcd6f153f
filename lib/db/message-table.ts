import { weigh } from '../core/json.ts'
import { withoutCitations } from '../protocol/citation.ts'
import type { MessageMetadata, MessagePart } from '../protocol/message.ts'
import type { MessageMemory, TranscriptEntry } from '../protocol/record.ts'
import { ChatTable } from './chat-table.ts'
import type { Sql } from './database.ts'
import { searchable } from './text-column.ts'

/** A chat's messages form a tree: an edit or a regenerated answer is a second child. */
export interface MessageRecord {
  id: string
  parentId: string | null
  role: 'system' | 'user' | 'assistant'
  parts: MessagePart[]
  metadata: MessageMetadata
}

/** A message's place in its chat, and the memory that its content and its transcript take. */
export interface MessageOutline extends Pick<MessageRecord, 'id' | 'parentId' | 'role'> {
  size: number
  transcriptSize: number
}

type MessageRow = Omit<MessageRecord, 'parts' | 'metadata'> & { parts: string; metadata: string }

const columns = 'id, parent_id AS "parentId", role, parts, metadata'

export function sizeOf({ parts, metadata }: MessageRecord): number {
  return weigh(parts) + weigh(metadata)
}

function visibleText({ role, parts }: MessageRecord): string {
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join(' ')
  return role === 'assistant' ? withoutCitations(text) : text
}

export class MessageTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  /**
   * The messages of every branch after a position, and the earlier ones that were updated after a
   * revision of their chat. Oldest first, without their content.
   */
  outlineSince(
    chatId: string,
    { position, revision }: { position: number; revision: number },
  ): Promise<(MessageOutline & { position: number })[]> {
    const select = `SELECT id, parent_id AS "parentId", role, size, position,
      transcript_size AS "transcriptSize" FROM flowhost_messages WHERE chat_id = ?`
    // The plus sign keeps SQLite on the index of updated messages, which are few.
    return this.#sql.all(
      `${select} AND position > ? UNION ALL
       ${select} AND updated_in IS NOT NULL AND updated_in > ? AND +position <= ?
       ORDER BY position`,
      [chatId, position, chatId, revision, position],
    )
  }

  async get(chatId: string, id: string): Promise<MessageRecord | undefined> {
    return (await this.#select('chat_id = ? AND id = ?', [chatId, id]))[0]
  }

  /** In no particular order. */
  getMany(chatId: string, ids: string[]): Promise<MessageRecord[]> {
    const condition = `chat_id = ? AND id IN ${this.#sql.dialect.list}`
    return this.#select(condition, [chatId, JSON.stringify(ids)])
  }

  /** The answers with which a run has paused, oldest first. */
  askedBy(runId: string): Promise<MessageRecord[]> {
    return this.#select('asked_by = ? ORDER BY position', [runId])
  }

  /** The transcripts of the messages `ids`, and every summary in the chat, by message id. */
  async memories(chatId: string, ids: string[]): Promise<Map<string, MessageMemory>> {
    const rows = await this.#sql.all<{
      id: string
      transcript: string | null
      summary: string | null
    }>(
      `SELECT id, NULL AS transcript, summary FROM flowhost_messages
       WHERE chat_id = ? AND summary IS NOT NULL
       UNION ALL SELECT id, transcript, NULL FROM flowhost_messages
       WHERE chat_id = ? AND id IN ${this.#sql.dialect.list}`,
      [chatId, chatId, JSON.stringify(ids)],
    )
    const memories = new Map<string, MessageMemory>()
    for (const { id, transcript, summary } of rows) {
      memories.set(id, {
        ...memories.get(id),
        ...(transcript && { transcript: JSON.parse(transcript) }),
        ...(summary && { summary: JSON.parse(summary) }),
      })
    }
    return memories
  }

  async add(
    chatId: string,
    messages: (MessageRecord & { transcript?: TranscriptEntry[]; askedBy?: string })[],
  ): Promise<void> {
    const [last] = await this.#sql.all<{ position: number | null }>(
      'SELECT max(position) AS position FROM flowhost_messages WHERE chat_id = ?',
      [chatId],
    )
    await this.#sql.insert(
      `INSERT INTO flowhost_messages (chat_id, id, position, parent_id, role, parts, metadata,
         search_text, size, transcript, transcript_size, asked_by) VALUES ?`,
      messages.map(({ transcript = [], askedBy = null, ...message }, index) => [
        chatId,
        message.id,
        (last?.position ?? -1) + 1 + index,
        message.parentId,
        message.role,
        JSON.stringify(message.parts),
        JSON.stringify(message.metadata),
        searchable(visibleText(message)),
        sizeOf(message),
        transcript.length > 0 ? JSON.stringify(transcript) : null,
        transcript.length > 0 ? weigh(transcript) : 0,
        askedBy,
      ]),
    )
  }

  /** Changes data parts and metadata. A message's text and its place in the tree never change. */
  async update(chatId: string, message: MessageRecord): Promise<void> {
    const { id, parts, metadata } = message
    await new ChatTable(this.#sql).touch(chatId)
    await this.#sql.run(
      `UPDATE flowhost_messages SET parts = ?, metadata = ?, size = ?,
         updated_in = (SELECT revision FROM flowhost_chats WHERE id = ?)
       WHERE chat_id = ? AND id = ?`,
      [JSON.stringify(parts), JSON.stringify(metadata), sizeOf(message), chatId, chatId, id],
    )
  }

  /**
   * Messages that came while `answer` was being written were stored as its children. This lines
   * them up after it, and gives the last of the line.
   */
  async lineUpAfter(
    chatId: string,
    answer: Pick<MessageRecord, 'id' | 'parentId'>,
  ): Promise<string> {
    const early = await this.#sql.all<{ id: string }>(
      `SELECT id FROM flowhost_messages WHERE chat_id = ? AND parent_id = ? AND position > (
         SELECT position FROM flowhost_messages WHERE chat_id = ? AND id = ?) ORDER BY position`,
      [chatId, answer.id, chatId, answer.parentId],
    )
    let last = answer.id
    for (const { id } of early) {
      await this.#sql.run(
        `UPDATE flowhost_messages SET parent_id = ?, position = (
           SELECT max(position) + 1 FROM flowhost_messages WHERE chat_id = ?)
         WHERE chat_id = ? AND id = ?`,
        [last, chatId, chatId, id],
      )
      last = id
    }
    return last
  }

  async saveSummary(chatId: string, id: string, summary: string): Promise<void> {
    await this.#sql.run('UPDATE flowhost_messages SET summary = ? WHERE chat_id = ? AND id = ?', [
      JSON.stringify(summary),
      chatId,
      id,
    ])
  }

  async #select(condition: string, values: string[]): Promise<MessageRecord[]> {
    const query = `SELECT ${columns} FROM flowhost_messages WHERE ${condition}`
    return (await this.#sql.all<MessageRow>(query, values)).map((row) => ({
      ...row,
      parts: JSON.parse(row.parts),
      metadata: JSON.parse(row.metadata),
    }))
  }
}
