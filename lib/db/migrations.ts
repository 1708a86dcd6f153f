import { FlowhostError } from '../core/error.ts'
import type { Sql } from './database.ts'
import { toFormat2 } from './format-2.ts'
import { toFormat3 } from './format-3.ts'

/**
 * Migration n takes a store from format n - 1 to n, on both databases. Never edit a released one.
 * Tables have a prefix because a PostgreSQL database may be shared with another application.
 */
const migrations: readonly (string | ((sql: Sql) => Promise<void>))[] = [
  `CREATE TABLE flowhost_chats (
     id TEXT PRIMARY KEY,
     owner TEXT NOT NULL,
     title TEXT NOT NULL,
     search_text TEXT NOT NULL,
     workflow TEXT NOT NULL,
     leaf_id TEXT,
     created_at BIGINT NOT NULL,
     updated_at BIGINT NOT NULL
   );
   CREATE INDEX flowhost_chats_by_owner ON flowhost_chats (owner, updated_at, id);

   CREATE TABLE flowhost_messages (
     chat_id TEXT NOT NULL REFERENCES flowhost_chats (id) ON DELETE CASCADE,
     id TEXT NOT NULL,
     position INTEGER NOT NULL,
     parent_id TEXT,
     role TEXT NOT NULL,
     parts TEXT NOT NULL,
     metadata TEXT NOT NULL,
     search_text TEXT NOT NULL,
     PRIMARY KEY (chat_id, id)
   );

   CREATE TABLE flowhost_runs (
     id TEXT PRIMARY KEY,
     chat_id TEXT NOT NULL REFERENCES flowhost_chats (id) ON DELETE CASCADE,
     owner TEXT NOT NULL,
     workflow TEXT NOT NULL,
     status TEXT NOT NULL,
     holder TEXT,
     epoch INTEGER NOT NULL,
     recoveries INTEGER NOT NULL,
     parent_id TEXT NOT NULL,
     answer_id TEXT NOT NULL,
     created_at BIGINT NOT NULL,
     updated_at BIGINT NOT NULL,
     error TEXT,
     request TEXT,
     questions TEXT,
     replies TEXT,
     checkpoint TEXT,
     report TEXT
   );
   CREATE INDEX flowhost_runs_by_chat ON flowhost_runs (chat_id);
   CREATE INDEX flowhost_runs_running ON flowhost_runs (owner) WHERE status = 'running';

   CREATE TABLE flowhost_run_values (
     run_id TEXT NOT NULL REFERENCES flowhost_runs (id) ON DELETE CASCADE,
     name TEXT NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (run_id, name)
   );

   CREATE TABLE flowhost_log (
     answer_id TEXT NOT NULL,
     last_seq BIGINT NOT NULL,
     frames TEXT NOT NULL,
     ending TEXT,
     ended_at BIGINT,
     PRIMARY KEY (answer_id, last_seq)
   );
   CREATE INDEX flowhost_log_ended ON flowhost_log (ended_at) WHERE ended_at IS NOT NULL;

   CREATE TABLE flowhost_instances (
     id TEXT PRIMARY KEY,
     host TEXT NOT NULL,
     pid INTEGER NOT NULL,
     lease_until BIGINT NOT NULL
   );

   CREATE TABLE flowhost_uploads (
     id TEXT PRIMARY KEY,
     owner TEXT NOT NULL,
     name TEXT NOT NULL,
     type TEXT NOT NULL,
     size BIGINT NOT NULL,
     created_at BIGINT NOT NULL
   );

   CREATE TABLE flowhost_chat_uploads (
     chat_id TEXT NOT NULL REFERENCES flowhost_chats (id) ON DELETE CASCADE,
     upload_id TEXT NOT NULL REFERENCES flowhost_uploads (id) ON DELETE CASCADE,
     PRIMARY KEY (chat_id, upload_id)
   );
   CREATE INDEX flowhost_chat_uploads_by_upload ON flowhost_chat_uploads (upload_id);`,
  toFormat2,
  toFormat3,
]

/** Returns the store's format, unless this version cannot read it. */
export async function refuseNewerFormat(sql: Pick<Sql, 'all'>): Promise<number> {
  const [row] = await sql.all<{ version: number | null }>(
    'SELECT max(version) AS version FROM flowhost_format',
  )
  const version = row?.version ?? 0
  if (version <= migrations.length) return version
  throw new FlowhostError(
    'store_too_new',
    `The chats were stored by a newer version of Flowhost (format ${version}; this one reads up ` +
      `to ${migrations.length}). Upgrade Flowhost. Nothing was changed.`,
  )
}

/** Brings the store to the format `target`. Call it inside a transaction. */
export async function migrate(sql: Sql, target = migrations.length): Promise<void> {
  await sql.lock('flowhost migrations')
  await sql.script('CREATE TABLE IF NOT EXISTS flowhost_format (version INTEGER PRIMARY KEY)')
  const current = await refuseNewerFormat(sql)
  for (const [index, migration] of migrations.slice(0, target).entries()) {
    if (index < current) continue
    await (typeof migration === 'string' ? sql.script(migration) : migration(sql))
    await sql.run('INSERT INTO flowhost_format (version) VALUES (?)', [index + 1])
  }
}
