// Reads only what every format has. A check before a deploy must not migrate the store, which the
// server that is still running could then no longer open.
import { existsSync } from 'node:fs'
import { Sqlite } from '../core/sqlite.ts'
import type { UIMessage } from '../protocol/message.ts'
import type { Sql } from './database.ts'
import { refuseNewerFormat } from './migrations.ts'
import type { RunRecord } from './run-record.ts'
import { sqlOn } from './sqlite-database.ts'
import { explainFailure, refuseEmptiedFile } from './sqlite-failure.ts'

export interface UnfinishedRun {
  run: Pick<
    RunRecord,
    | 'id'
    | 'chatId'
    | 'owner'
    | 'workflow'
    | 'status'
    | 'createdAt'
    | 'request'
    | 'checkpoint'
    | 'questions'
    | 'waits'
  >
  values: Map<string, string>
  conversation: UIMessage[]
  uploadIds: string[]
}

/** Runs `action` on one moment of the store. */
type Read = <T>(action: (sql: Sql) => Promise<T>) => Promise<T>

const isUnfinished = `status IN ('running', 'waiting')`

/** Oldest first, one at a time. A store that does not exist has none. */
export async function* unfinishedRuns(store: {
  url?: string
  file: string
}): AsyncGenerator<UnfinishedRun> {
  const source = store.url ? await fromPostgres(store.url) : await fromSqlite(store.file)
  try {
    if (!source.exists) return
    const format = await source.read(refuseNewerFormat)
    const ids = await source.read((sql) =>
      sql.all<{ id: string }>(
        `SELECT id FROM flowhost_runs WHERE ${isUnfinished} ORDER BY created_at`,
      ),
    )
    for (const { id } of ids) {
      const run = await source.read((sql) => readRun(sql, id, format))
      if (run) yield run
    }
  } finally {
    await source.close()
  }
}

type Source = { close(): unknown } & ({ exists: false } | { exists: true; read: Read })

async function fromPostgres(url: string): Promise<Source> {
  const { openPostgres } = await import('./postgres-database.ts')
  const database = await openPostgres(url, { asItIs: true })
  const read: Read = (action) =>
    database.transaction(async (sql) => {
      await sql.script('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY')
      return action(sql)
    })
  const found = await read((sql) =>
    sql.all(`SELECT 1 WHERE to_regclass('flowhost_runs') IS NOT NULL`),
  )
  return { exists: found.length > 0, read, close: database.close }
}

async function fromSqlite(file: string): Promise<Source> {
  if (!existsSync(file)) return { exists: false, close() {} }
  await refuseEmptiedFile(file)
  const sqlite = new Sqlite(file)
  const read: Read = async (action) => {
    sqlite.exec('BEGIN')
    try {
      return await action(sqlOn(sqlite))
    } catch (error) {
      throw explainFailure(error)
    } finally {
      sqlite.exec('ROLLBACK')
    }
  }
  return { exists: true, read, close: () => sqlite.close() }
}

async function readRun(sql: Sql, id: string, format: number): Promise<UnfinishedRun | undefined> {
  const [run] = await sql.all<UnfinishedRun['run'] & { parentId: string }>(
    `SELECT id, chat_id AS "chatId", owner, workflow, status, created_at AS "createdAt", request,
       checkpoint, questions, parent_id AS "parentId", ${format < 3 ? 'NULL AS waits' : 'waits'}
     FROM flowhost_runs WHERE id = ? AND ${isUnfinished}`,
    [id],
  )
  if (!run) return undefined
  const values = await sql.all<{ name: string; value: string }>(
    'SELECT name, value FROM flowhost_run_values WHERE run_id = ?',
    [id],
  )
  const messages = await sql.all<
    Pick<UIMessage, 'id' | 'role'> & { parts: string; metadata: string }
  >(
    `WITH RECURSIVE path AS (
       SELECT * FROM flowhost_messages WHERE chat_id = ? AND id = ?
       UNION ALL SELECT parent.* FROM flowhost_messages AS parent
         JOIN path ON parent.chat_id = path.chat_id AND parent.id = path.parent_id)
     SELECT id, role, parts, metadata FROM path ORDER BY position`,
    [run.chatId, run.parentId],
  )
  const uploads = await sql.all<{ id: string }>(
    'SELECT upload_id AS id FROM flowhost_chat_uploads WHERE chat_id = ?',
    [run.chatId],
  )
  return {
    run,
    values: new Map(values.map(({ name, value }) => [name, value])),
    conversation: messages.map(({ parts, metadata, ...message }) => ({
      ...message,
      parts: JSON.parse(parts),
      metadata: JSON.parse(metadata),
    })),
    uploadIds: uploads.map(({ id }) => id),
  }
}
