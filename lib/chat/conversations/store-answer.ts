import type { Tables } from '../../db/chat-store.ts'
import type { AnswerEnding } from '../../db/log-table.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { MessagePart } from '../../protocol/message.ts'
import type { TranscriptEntry } from '../../protocol/record.ts'
import { closeQuestions, type OpenQuestion } from './questions.ts'

const resumeKey = 'resume:frames'

/** An answer that has ended, and what becomes of its run. */
export interface EndedAnswer {
  ending: AnswerEnding
  parts: MessagePart[]
  transcript: TranscriptEntry[]
  report: string
  errorCode?: string
  /** What a waiting run waits for. */
  questions?: OpenQuestion[]
  /** For a resumable run: the frames that its last checkpoint accounts for. */
  resumeFrames?: readonly string[]
}

/** Makes the answer a message of its chat. Call it inside a transaction. */
export async function storeAnswer(
  tables: Tables,
  run: RunRecord,
  answer: EndedAnswer,
): Promise<void> {
  const { chats, messages, runs } = tables
  const { ending, parts, transcript, report, questions, resumeFrames } = answer
  const metadata = { createdAt: Date.now(), runId: run.id, ...ending }
  const message = { id: run.answerId, parentId: run.parentId, parts, metadata, transcript }
  await chats.advance(run.chatId, run.answerId, run.workflow)
  await messages.add(run.chatId, [{ ...message, role: 'assistant', askedBy: questions && run.id }])

  if (questions) return runs.pause(run.id, JSON.stringify(questions))
  await runs.finish(run.id, { ...ending, report, errorCode: answer.errorCode })
  await closeQuestions(tables, run)
  if (resumeFrames)
    await runs.saveValues(run.id, new Map([[resumeKey, JSON.stringify(resumeFrames)]]))
}

/** The frames that the answer of a reopened run starts with. */
export function resumeFramesIn(values: ReadonlyMap<string, string>): string[] {
  return JSON.parse(values.get(resumeKey) ?? '[]')
}
