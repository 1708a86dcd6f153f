/** Format 3 adds what a server for many people keeps: sessions, usage, feedback and shared links. */
export const format3 = `
  ALTER TABLE flowhost_runs ADD COLUMN error_code TEXT;
  CREATE INDEX flowhost_runs_failed ON flowhost_runs (updated_at) WHERE status = 'failed';
  ALTER TABLE flowhost_instances ADD COLUMN index_id TEXT;

  CREATE TABLE flowhost_sessions (
    id TEXT PRIMARY KEY,
    content TEXT NOT NULL,
    expires_at BIGINT NOT NULL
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
    leaf_parts INTEGER NOT NULL,
    title TEXT NOT NULL,
    created_at BIGINT NOT NULL
  );
  CREATE INDEX flowhost_shares_by_chat ON flowhost_shares (chat_id)`
