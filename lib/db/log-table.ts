import type { MessageMetadata } from '../protocol/message.ts'
import type { Sql } from './database.ts'
import type { RunStatus } from './run-record.ts'

/** How an answer ended. */
export interface AnswerEnding extends Pick<MessageMetadata, 'questions' | 'waits' | 'resumable'> {
  status: Exclude<RunStatus, 'running'>
  error?: string
}

/** Consecutive frames of one answer. A frame is one line of JSON, and has a number. */
export interface LogPage {
  firstSeq: number
  frames: readonly string[]
  /** Set on the answer's last page. */
  ending?: AnswerEnding
}

export interface LogAppend extends LogPage {
  answerId: string
}

interface LogRow {
  lastSeq: number
  frames: string
  ending: string | null
}

export class LogTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async append(pages: LogAppend[]): Promise<void> {
    await this.#sql.insert(
      'INSERT INTO flowhost_log (answer_id, last_seq, frames, ending, ended_at) VALUES ?',
      // An ending takes a number too, so that a page with no frames has a key of its own.
      pages.map(({ answerId, firstSeq, frames, ending }) => [
        answerId,
        firstSeq + frames.length - (ending ? 0 : 1),
        frames.join('\n'),
        ending ? JSON.stringify(ending) : null,
        ending ? Date.now() : null,
      ]),
    )
    await this.#sql.notify(pages.map(({ answerId }) => answerId))
  }

  /** The frames that follow number `after`, from at most `maxRows` appends. */
  async read(answerId: string, after: number, maxRows = 2 ** 31 - 1): Promise<LogPage | undefined> {
    const rows = await this.#sql.all<LogRow>(
      `SELECT last_seq AS "lastSeq", frames, ending FROM flowhost_log
       WHERE answer_id = ? AND last_seq > ? ORDER BY last_seq LIMIT ?`,
      [answerId, after, maxRows],
    )
    const last = rows.at(-1)
    if (!last) return undefined
    const frames = rows.flatMap((row) => (row.frames ? row.frames.split('\n') : []))
    const firstSeq = last.lastSeq - frames.length + (last.ending ? 0 : 1)
    const seen = Math.max(0, after + 1 - firstSeq)
    return {
      firstSeq: firstSeq + seen,
      frames: frames.slice(seen),
      ending: last.ending ? JSON.parse(last.ending) : undefined,
    }
  }

  async clear(answerId: string): Promise<void> {
    await this.#sql.run('DELETE FROM flowhost_log WHERE answer_id = ?', [answerId])
  }

  /** An ended answer lives on as its message. Its log stays a while for readers who lag. */
  async deleteEndedBefore(time: number): Promise<void> {
    await this.#sql.run(
      `DELETE FROM flowhost_log
       WHERE answer_id IN (SELECT answer_id FROM flowhost_log WHERE ended_at < ?)`,
      [time],
    )
  }
}
