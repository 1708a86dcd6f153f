// Reads only what every format has.
import type { UIMessage } from '../protocol/message.ts'
import { openAsItIs, type StoreLocation } from './as-it-is.ts'
import type { Sql } from './database.ts'
import { refuseNewerFormat } from './migrations.ts'
import type { RunRecord } from './run-record.ts'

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

const isUnfinished = `status IN ('running', 'waiting')`

/** Oldest first, one at a time. A store that does not exist has none. */
export async function* unfinishedRuns(store: StoreLocation): AsyncGenerator<UnfinishedRun> {
  const { read, close } = await openAsItIs(store)
  try {
    const format = await read(refuseNewerFormat)
    if (format === undefined) return
    const query = `SELECT id FROM flowhost_runs WHERE ${isUnfinished} ORDER BY created_at`
    for (const { id } of (await read((sql) => sql.all<{ id: string }>(query))) ?? []) {
      const run = await read((sql) => readRun(sql, id, format))
      if (run) yield run
    }
  } finally {
    await close()
  }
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
