import type { Json } from '../core/json.ts'
import type { Sql } from './database.ts'
import { storable } from './text-column.ts'

/** How a run waits. `questions` and `waits` are JSON that the store does not look into. */
export interface Pause {
  questions: string
  waits: string
  /** A new message leaves it waiting. */
  background: boolean
  wakeAt: number | null
  /** The same for all runs that were saved by the same steps and events. */
  shape: string
  /** The run's last message. */
  answerId: string
}

/** Tells every instance that some run may be due sooner than it thought. */
export const wakeTopic = 'wake'

const deliveryPrefix = 'event:'

/**
 * What makes a waiting run go on: its time, and outside events. `wake_at` says when to look at the
 * run next. On a run that is running, it tells the holder that an event has come.
 */
export class WaitTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async pause(runId: string, pause: Pause): Promise<void> {
    const { questions, waits, background, wakeAt, shape, answerId } = pause
    await this.#sql.run(
      `UPDATE flowhost_runs SET status = 'waiting', holder = NULL, stranded = NULL, questions = ?,
         waits = ?, background = ?, wake_at = ?, shape = ?, answer_id = ? WHERE id = ?`,
      [questions, waits, Number(background), wakeAt, shape, answerId, runId],
    )
  }

  async wakeAt(runId: string, time: number): Promise<void> {
    await this.#sql.run(
      `UPDATE flowhost_runs SET wake_at = ? WHERE id = ? AND status IN ('running', 'waiting')`,
      [time, runId],
    )
  }

  /** When this instance next has something to do. It reads one entry of an index. */
  async nextTime(holder: string): Promise<number | undefined> {
    const [row] = await this.#sql.all<{ time: number }>(
      `SELECT wake_at AS time FROM flowhost_runs
       WHERE wake_at IS NOT NULL AND (holder IS NULL AND status = 'waiting' OR holder = ?)
       ORDER BY wake_at LIMIT 1`,
      [holder],
    )
    return row?.time
  }

  /** Waiting runs that are due. No instance is given them again before `until`. */
  async reserveDue(now: number, until: number, limit: number): Promise<string[]> {
    const rows = await this.#sql.all<{ id: string }>(
      `UPDATE flowhost_runs SET wake_at = ? WHERE id IN (
         SELECT id FROM flowhost_runs WHERE wake_at <= ? AND status = 'waiting'
         ORDER BY wake_at LIMIT ? ${this.#sql.dialect.forUpdateUnlessLocked}) RETURNING id`,
      [until, now, limit],
    )
    return rows.map(({ id }) => id)
  }

  /** This holder's running runs for which an event may have come. Each is given once. */
  takeNotified(holder: string, now: number): Promise<{ id: string; answerId: string }[]> {
    return this.#sql.all(
      `UPDATE flowhost_runs SET wake_at = NULL WHERE wake_at <= ? AND holder = ?
       RETURNING id, answer_id AS "answerId"`,
      [now, holder],
    )
  }

  /** Stores the payload of an outside event, or with none, that its time is up. The first one wins. */
  async settleEvent(runId: string, token: string, taken?: { payload: Json }): Promise<boolean> {
    const added = await this.#sql.run(
      'INSERT INTO flowhost_run_values (run_id, name, value) VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
      [runId, deliveryPrefix + token, JSON.stringify({ at: Date.now(), ...taken })],
    )
    return added > 0
  }

  /** The payloads that have come for a run, or only for `tokens`. */
  async deliveries(runId: string, tokens?: string[]): Promise<Record<string, Json>> {
    const names = tokens && JSON.stringify(tokens.map((token) => deliveryPrefix + token))
    const rows = await this.#sql.all<{ name: string; value: string }>(
      `SELECT name, value FROM flowhost_run_values
       WHERE run_id = ? AND name ${names ? `IN ${this.#sql.dialect.list}` : 'LIKE ?'}`,
      [runId, names ?? `${deliveryPrefix}%`],
    )
    return deliveriesIn(rows.map(({ name, value }) => [name, value]))
  }

  announce(): Promise<void> {
    return this.#sql.notify([wakeTopic])
  }

  /** Records why this code cannot continue a waiting run, or with null, that it can. */
  async strand(runId: string, reason: string | null): Promise<void> {
    await this.#sql.run(
      `UPDATE flowhost_runs SET stranded = ? WHERE id = ? AND status = 'waiting'`,
      [reason && storable(reason), runId],
    )
  }

  /** The waiting runs whose ids follow `after`, in order. */
  page(
    after: string,
    limit: number,
  ): Promise<{ id: string; workflow: string; shape: string | null; stranded: string | null }[]> {
    return this.#sql.all(
      `SELECT id, workflow, shape, stranded FROM flowhost_runs
       WHERE status = 'waiting' AND id > ? ORDER BY id LIMIT ?`,
      [after, limit],
    )
  }
}

/** The payloads among a run's values, by token, oldest first. */
export function deliveriesIn(values: Iterable<readonly [string, string]>): Record<string, Json> {
  const taken = [...values].flatMap(([name, text]) => {
    if (!name.startsWith(deliveryPrefix)) return []
    const { at, payload } = JSON.parse(text) as { at: number; payload?: Json }
    return payload === undefined ? [] : { at, payload, token: name.slice(deliveryPrefix.length) }
  })
  return Object.fromEntries(taken.sort((a, b) => a.at - b.at).map((e) => [e.token, e.payload]))
}
