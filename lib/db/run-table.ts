import type { Sql, Value } from './database.ts'
import type { RunOutline, RunRecord, RunStatus, RunSummary } from './run-record.ts'
import { storable } from './text-column.ts'

export type Continuation = Pick<
  RunRecord,
  'holder' | 'parentId' | 'answerId' | 'request' | 'replies' | 'background'
>

const outline = `id, chat_id AS "chatId", owner, workflow, status, holder, epoch, recoveries,
  parent_id AS "parentId", answer_id AS "answerId", created_at AS "createdAt",
  updated_at AS "updatedAt", error, background, origin, secret, stranded, questions, waits`
const columns = `${outline}, request, replies, checkpoint, report, result`

/** The fields that a new run has. */
const created = `id chatId owner workflow status holder epoch recoveries parentId answerId createdAt
  updatedAt origin secret request checkpoint`.split(/\s+/) as (keyof RunRecord)[]

/** Which runs admins can list. Each condition is that of an index. */
const listed = {
  failed: `status = 'failed'`,
  background: '(origin IS NOT NULL OR background = 1)',
}

export type RunKind = keyof typeof listed

export class RunTable {
  readonly #sql: Sql

  constructor(sql: Sql) {
    this.#sql = sql
  }

  async create(run: RunRecord): Promise<void> {
    const names = created.map((field) => field.replace(/[A-Z]/g, '_$&').toLowerCase())
    await this.#sql.insert(`INSERT INTO flowhost_runs (${names.join()}) VALUES ?`, [
      created.map((field) => run[field]),
    ])
  }

  get(id: string): Promise<RunRecord | undefined> {
    return this.#one(`SELECT ${columns} FROM flowhost_runs WHERE id = ?`, [id])
  }

  /** In a transaction, the run and its values then stay as they are until it ends. */
  lock(id: string): Promise<RunRecord | undefined> {
    const { forUpdate } = this.#sql.dialect
    return this.#one(`SELECT ${columns} FROM flowhost_runs WHERE id = ? ${forUpdate}`, [id])
  }

  /** Oldest first. At most one of them is running and not in the background. */
  unfinishedIn(chatId: string): Promise<RunOutline[]> {
    return this.#sql.all(
      `SELECT ${outline} FROM flowhost_runs
       WHERE chat_id = ? AND status IN ('running', 'waiting') ORDER BY created_at`,
      [chatId],
    )
  }

  /** Where the answers of these runs came from. */
  originsOf(ids: string[]): Promise<Pick<RunRecord, 'workflow' | 'report'>[]> {
    return this.#sql.all(
      `SELECT workflow, report FROM flowhost_runs WHERE id IN ${this.#sql.dialect.list}`,
      [JSON.stringify(ids)],
    )
  }

  /** The latest first. */
  list(
    kinds: readonly RunKind[],
    { offset, limit }: { offset: number; limit: number },
  ): Promise<RunSummary[]> {
    return this.#sql.all(
      `SELECT id, owner, workflow, status, error_code AS "errorCode", created_at AS "createdAt",
         updated_at AS "updatedAt", origin, waits, stranded FROM flowhost_runs
       WHERE ${kinds.map((kind) => listed[kind]).join(' OR ')}
       ORDER BY updated_at DESC LIMIT ? OFFSET ?`,
      [limit, offset],
    )
  }

  async countUnfinished(): Promise<Record<'running' | 'waiting', number>> {
    const [counts] = await this.#sql.all<Record<'running' | 'waiting', number>>(
      `SELECT (SELECT count(*) FROM flowhost_runs WHERE status = 'running') AS running,
         (SELECT count(*) FROM flowhost_runs WHERE status = 'waiting') AS waiting`,
    )
    return counts!
  }

  async isWriting(id: string, answerId: string): Promise<boolean> {
    const rows = await this.#sql.all(
      `SELECT 1 FROM flowhost_runs WHERE id = ? AND answer_id = ? AND status = 'running'`,
      [id, answerId],
    )
    return rows.length > 0
  }

  /** In a transaction, the count cannot rise until it ends. */
  async countRunning(owner: string): Promise<number> {
    await this.#sql.lock(`flowhost runs of ${owner}`)
    const [row] = await this.#sql.all<{ running: number }>(
      `SELECT count(*) AS running FROM flowhost_runs WHERE owner = ? AND status = 'running'`,
      [owner],
    )
    return row?.running ?? 0
  }

  /** Continues a waiting run for exactly one caller, however many race for it. */
  continue(run: RunRecord, next: Continuation): Promise<RunRecord | undefined> {
    const { holder, parentId, answerId, request, replies, background } = next
    return this.#one(
      `UPDATE flowhost_runs SET status = 'running', epoch = epoch + 1, holder = ?, parent_id = ?,
         answer_id = ?, request = ?, replies = ?, background = ?, stranded = NULL, updated_at = ?
       WHERE id = ? AND epoch = ? AND status = 'waiting' RETURNING ${columns}`,
      [holder, parentId, answerId, request, replies, background, Date.now(), run.id, run.epoch],
    )
  }

  /** Takes up a run that `finish` left resumable, with a new answer to the same message. */
  reopen(
    run: RunRecord,
    next: Pick<RunRecord, 'holder' | 'answerId' | 'background' | 'request'>,
  ): Promise<RunRecord | undefined> {
    return this.#one(
      `UPDATE flowhost_runs SET status = 'running', epoch = epoch + 1, recoveries = 0, error = NULL,
         questions = '[]', holder = ?, answer_id = ?, background = ?, request = ?, updated_at = ?
       WHERE id = ? AND epoch = ? AND status IN ('failed', 'cancelled') RETURNING ${columns}`,
      [next.holder, next.answerId, next.background, next.request, Date.now(), run.id, run.epoch],
    )
  }

  /** Takes a running run from its holder, unless someone else did so first. */
  takeOver(
    run: { id: string; epoch: number },
    holder: string,
    { wait }: { wait: boolean },
  ): Promise<RunRecord | undefined> {
    const { forUpdate, forUpdateUnlessLocked } = this.#sql.dialect
    // A run that was handed over has no holder, and that is no recovery.
    return this.#one(
      `UPDATE flowhost_runs SET holder = ?, epoch = epoch + 1,
         recoveries = recoveries + CASE WHEN holder IS NULL THEN 0 ELSE 1 END
       WHERE id IN (SELECT id FROM flowhost_runs WHERE id = ? AND epoch = ? AND status = 'running'
         ${wait ? forUpdate : forUpdateUnlessLocked})
       RETURNING ${columns}`,
      [holder, run.id, run.epoch],
    )
  }

  /** Leaves a holder's runs for any instance to take. */
  async handOver(holder: string): Promise<void> {
    await this.#sql.run(
      `UPDATE flowhost_runs SET holder = NULL, epoch = epoch + 1
       WHERE status = 'running' AND holder = ?`,
      [holder],
    )
  }

  /** The epoch of each of these runs that is running, fixed until the transaction ends. */
  async lockEpochs(ids: string[]): Promise<Map<string, number>> {
    const { list, forUpdate } = this.#sql.dialect
    // As one text, since a driver takes longer over a row than the database does.
    const [row] = await this.#sql.all<{ epochs: string | null }>(
      `SELECT string_agg(CASE WHEN status = 'running' THEN id || ' ' || epoch END, ' ') AS epochs
       FROM (SELECT id, epoch, status FROM flowhost_runs WHERE id IN ${list} ${forUpdate}) AS locked`,
      [JSON.stringify(ids)],
    )
    const words = row?.epochs?.split(' ') ?? []
    const epochs = new Map<string, number>()
    for (let at = 0; at < words.length; at += 2) epochs.set(words[at]!, Number(words[at + 1]))
    return epochs
  }

  async saveCheckpoint(id: string, checkpoint: string, report: string): Promise<void> {
    await this.#sql.run(
      `UPDATE flowhost_runs SET checkpoint = ?, report = ?, replies = NULL,
         recoveries = 0, updated_at = ? WHERE id = ?`,
      [checkpoint, report, Date.now(), id],
    )
  }

  /** Ends a run. Unless it is `resumable`, all that only served to continue it is dropped. */
  async finish(
    id: string,
    end: {
      status: RunStatus
      error?: string
      errorCode?: string
      report?: string
      result?: string
      resumable?: boolean
    },
  ): Promise<void> {
    const dropped = end.resumable ? '' : ', request = NULL, replies = NULL, checkpoint = NULL'
    await this.#sql.run(
      `UPDATE flowhost_runs SET status = ?, error = ?, error_code = ?, report = coalesce(?, report),
         result = ?, updated_at = ?, holder = NULL, questions = NULL, waits = NULL, wake_at = NULL,
         stranded = NULL ${dropped} WHERE id = ?`,
      [
        end.status,
        end.error ? storable(end.error) : null,
        end.errorCode ?? null,
        end.report ?? null,
        end.result ?? null,
        Date.now(),
        id,
      ],
    )
    if (!end.resumable)
      await this.#sql.run('DELETE FROM flowhost_run_values WHERE run_id = ?', [id])
  }

  /** What `once` recorded, and the large pieces of the checkpoint, by name. */
  async values(id: string): Promise<Map<string, string>> {
    const rows = await this.#sql.all<{ name: string; value: string }>(
      'SELECT name, value FROM flowhost_run_values WHERE run_id = ?',
      [id],
    )
    return new Map(rows.map(({ name, value }) => [name, value]))
  }

  /** A null value deletes. */
  async saveValues(id: string, values: ReadonlyMap<string, string | null>): Promise<void> {
    const entries = [...values]
    await this.#sql.insert(
      `INSERT INTO flowhost_run_values (run_id, name, value) VALUES ?
       ON CONFLICT (run_id, name) DO UPDATE SET value = excluded.value`,
      entries.filter(([, value]) => value !== null).map((entry) => [id, ...entry]),
    )
    const dropped = entries.filter(([, value]) => value === null).map(([name]) => name)
    if (dropped.length === 0) return
    await this.#sql.run(
      `DELETE FROM flowhost_run_values WHERE run_id = ? AND name IN ${this.#sql.dialect.list}`,
      [id, JSON.stringify(dropped)],
    )
  }

  async #one(text: string, values: Value[]): Promise<RunRecord | undefined> {
    return (await this.#sql.all<RunRecord>(text, values))[0]
  }
}
