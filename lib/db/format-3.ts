// Format 3 adds what a server for many people keeps, and runs that wait for more than their own
// user. Like every migration it must never change once released, so it uses nothing that may.
import { randomUUID } from 'node:crypto'
import type { Sql } from './database.ts'

const people = `
  ALTER TABLE flowhost_runs ADD COLUMN error_code TEXT;
  CREATE INDEX flowhost_runs_failed ON flowhost_runs (updated_at) WHERE status = 'failed';
  ALTER TABLE flowhost_instances ADD COLUMN index_id TEXT;

  CREATE TABLE flowhost_sessions (
    id TEXT PRIMARY KEY,
    content TEXT NOT NULL,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE flowhost_people (
    owner TEXT PRIMARY KEY,
    profile TEXT NOT NULL
  );

  CREATE TABLE flowhost_usage (
    day TEXT NOT NULL,
    owner TEXT NOT NULL,
    workflow TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    unknown_calls BIGINT NOT NULL,
    questions BIGINT NOT NULL,
    answers BIGINT NOT NULL,
    failures BIGINT NOT NULL,
    work_ms BIGINT NOT NULL,
    PRIMARY KEY (day, owner, workflow, model)
  );

  CREATE TABLE flowhost_feedback (
    chat_id TEXT NOT NULL REFERENCES flowhost_chats (id) ON DELETE CASCADE,
    message_id TEXT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (chat_id, message_id)
  );
  CREATE INDEX flowhost_feedback_by_time ON flowhost_feedback (rated_at);

  CREATE TABLE flowhost_shares (
    token TEXT PRIMARY KEY,
    chat_id TEXT NOT NULL REFERENCES flowhost_chats (id) ON DELETE CASCADE,
    leaf_id TEXT NOT NULL,
    part_counts TEXT NOT NULL,
    title TEXT NOT NULL,
    created_at BIGINT NOT NULL
  );
  CREATE INDEX flowhost_shares_by_chat ON flowhost_shares (chat_id)`

const waiting = `
  ALTER TABLE flowhost_chats ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
  ALTER TABLE flowhost_messages ADD COLUMN updated_in BIGINT;
  CREATE INDEX flowhost_messages_updated ON flowhost_messages (chat_id, updated_in)
    WHERE updated_in IS NOT NULL;
  ALTER TABLE flowhost_runs ADD COLUMN background INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE flowhost_runs ADD COLUMN origin TEXT;
  ALTER TABLE flowhost_runs ADD COLUMN secret TEXT NOT NULL DEFAULT '';
  ALTER TABLE flowhost_runs ADD COLUMN wake_at BIGINT;
  ALTER TABLE flowhost_runs ADD COLUMN waits TEXT;
  ALTER TABLE flowhost_runs ADD COLUMN shape TEXT;
  ALTER TABLE flowhost_runs ADD COLUMN stranded TEXT;
  ALTER TABLE flowhost_runs ADD COLUMN result TEXT;
  CREATE INDEX flowhost_runs_due ON flowhost_runs (wake_at) WHERE wake_at IS NOT NULL;
  CREATE INDEX flowhost_runs_waiting ON flowhost_runs (id) WHERE status = 'waiting';
  CREATE INDEX flowhost_runs_unfinished ON flowhost_runs (chat_id)
    WHERE status IN ('running', 'waiting');
  CREATE INDEX flowhost_runs_unattended ON flowhost_runs (updated_at)
    WHERE origin IS NOT NULL OR background = 1;

  CREATE TABLE flowhost_approvals (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES flowhost_runs (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    announce_at BIGINT
  );
  CREATE INDEX flowhost_approvals_by_run ON flowhost_approvals (run_id);
  CREATE INDEX flowhost_approvals_unannounced ON flowhost_approvals (announce_at)
    WHERE announce_at IS NOT NULL;

  CREATE TABLE flowhost_schedules (
    name TEXT PRIMARY KEY,
    pattern TEXT NOT NULL,
    counted_from BIGINT NOT NULL,
    last_run_id TEXT
  );

  CREATE TABLE flowhost_rewinds (
    run_id TEXT NOT NULL REFERENCES flowhost_runs (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
  )`

export async function toFormat3(sql: Sql): Promise<void> {
  await sql.script(people)
  await sql.script(waiting)
  const mayGoOn = await sql.all<{ id: string }>(
    'SELECT id FROM flowhost_runs WHERE request IS NOT NULL',
  )
  for (const { id } of mayGoOn) {
    await sql.run('UPDATE flowhost_runs SET secret = ? WHERE id = ?', [randomUUID(), id])
  }
  await dropCitationsFromSearch(sql)
}

/** Format 1 let a search find the markers of citations, which nobody sees. */
async function dropCitationsFromSearch(sql: Sql): Promise<void> {
  for (let after = ['', '']; ;) {
    const rows = await sql.all<{ chatId: string; id: string; text: string }>(
      `SELECT chat_id AS "chatId", id, search_text AS text FROM flowhost_messages
       WHERE (chat_id, id) > (?, ?) AND role = 'assistant' AND search_text LIKE '%[citation:%'
       ORDER BY chat_id, id LIMIT 50`,
      after,
    )
    if (rows.length === 0) return
    for (const { chatId, id, text } of rows) {
      await sql.run('UPDATE flowhost_messages SET search_text = ? WHERE chat_id = ? AND id = ?', [
        text.replace(/\[citation:[^\]]{0,500}\]/g, ''),
        ...(after = [chatId, id]),
      ])
    }
  }
}
