// Format 2 gives questions ids, keeps what agents and runs did, and knows each message's size. Like every
// migration it must never change once released, so it uses nothing that may.
import type { Sql } from './database.ts'

const schema = `
  ALTER TABLE flowhost_messages ADD COLUMN size BIGINT NOT NULL DEFAULT 0;
  ALTER TABLE flowhost_messages ADD COLUMN transcript_size BIGINT NOT NULL DEFAULT 0;
  ALTER TABLE flowhost_messages ADD COLUMN asked_by TEXT;
  ALTER TABLE flowhost_messages ADD COLUMN summary TEXT;
  ALTER TABLE flowhost_messages ADD COLUMN transcript TEXT;
  ALTER TABLE flowhost_uploads ADD COLUMN problem TEXT;

  CREATE TABLE flowhost_spans (
    run_id TEXT NOT NULL REFERENCES flowhost_runs (id) ON DELETE CASCADE,
    epoch INTEGER NOT NULL,
    position INTEGER NOT NULL,
    spans TEXT NOT NULL,
    PRIMARY KEY (run_id, epoch, position)
  )`

const indexes = `
  CREATE INDEX flowhost_messages_outline
    ON flowhost_messages (chat_id, position, id, parent_id, role, size, transcript_size);
  CREATE INDEX flowhost_messages_asking ON flowhost_messages (asked_by) WHERE asked_by IS NOT NULL;
  CREATE INDEX flowhost_messages_summarised ON flowhost_messages (chat_id) WHERE summary IS NOT NULL`

/** Counts a value at each comma, as `weigh` does for new messages, without parsing anything. */
const size = `length(parts) + length(metadata) + 64 * (length(parts) - length(replace(parts, ',{', ','))
  + length(parts) - length(replace(parts, ',"', ',')))`

interface Part {
  type: string
  id?: string
  data?: unknown
}

interface Run {
  id: string
  chatId: string
  answerId: string
  questions: string
}

export async function toFormat2(sql: Sql): Promise<void> {
  await sql.script(schema)
  await measureMessages(sql)
  await sql.script(indexes)
  const waiting = await sql.all<{ id: string }>(
    'SELECT id FROM flowhost_runs WHERE questions IS NOT NULL',
  )
  for (const { id } of waiting) {
    const [run] = await sql.all<Run>(
      'SELECT id, chat_id AS "chatId", answer_id AS "answerId", questions FROM flowhost_runs WHERE id = ?',
      [id],
    )
    if (run) await nameQuestions(sql, run)
  }
}

/** In batches, so that no statement on a large store outlasts its timeout. */
async function measureMessages(sql: Sql): Promise<void> {
  for (let after = ''; ;) {
    const chats = await sql.all<{ id: string }>(
      'SELECT id FROM flowhost_chats WHERE id > ? ORDER BY id LIMIT 200',
      [after],
    )
    const last = chats.at(-1)?.id
    if (last === undefined) return
    await sql.run(
      `UPDATE flowhost_messages SET size = ${size} WHERE chat_id > ? AND chat_id <= ?`,
      [after, last],
    )
    after = last
  }
}

/** Lists each open question on the answer that showed it, and on the run's answers after that. */
async function nameQuestions(
  sql: Sql,
  { id: runId, chatId, answerId, questions }: Run,
): Promise<void> {
  const open = (JSON.parse(questions) as { id: string; part: Part }[]).map((question) => ({
    ...question,
    publicId: `${answerId}.${question.id}`,
  }))
  await sql.run('UPDATE flowhost_runs SET questions = ? WHERE id = ?', [
    JSON.stringify(open),
    runId,
  ])

  const answers = await sql.all<{ id: string; parts: string; metadata: string }>(
    `SELECT id, parts, metadata FROM flowhost_messages
     WHERE chat_id = ? AND role = 'assistant' AND metadata LIKE ? ORDER BY position`,
    [chatId, `%"runId":"${runId}"%`],
  )
  const shownAt = open.map(({ part }) => {
    const at = answers.findLastIndex(({ parts }) =>
      (JSON.parse(parts) as Part[]).some(isLike(part)),
    )
    return at < 0 ? answers.length - 1 : at
  })
  for (const [position, { id, metadata }] of answers.entries()) {
    const listed = open
      .filter((_, index) => shownAt[index]! <= position)
      .map(({ publicId, part }) => ({ id: publicId, type: part.type, partId: part.id }))
    await sql.run(
      'UPDATE flowhost_messages SET asked_by = ?, metadata = ? WHERE chat_id = ? AND id = ?',
      [runId, JSON.stringify({ ...JSON.parse(metadata), questions: listed }), chatId, id],
    )
  }
}

function isLike({ type, id, data = null }: Part): (part: Part) => boolean {
  const json = JSON.stringify(data)
  return (part) => part.type === type && part.id === id && JSON.stringify(part.data) === json
}
