import type { Tables } from '../../db/chat-store.ts'
import type { AnswerEnding } from '../../db/log-table.ts'
import type { MessageTable } from '../../db/message-table.ts'
import type { RunRecord } from '../../db/run-record.ts'
import type { MessagePart } from '../../protocol/message.ts'
import type { TranscriptEntry } from '../../protocol/record.ts'
import { isAnswering } from '../answering/admission.ts'
import { type PausedRun, storePause } from '../waiting/pause.ts'
import { withEditsMerged } from './artifact-versions.ts'
import { reviseAnswers } from './question-record.ts'

const resumeKey = 'resume:frames'

/** An answer that has ended, and what becomes of its run. */
export interface EndedAnswer {
  ending: AnswerEnding
  parts: MessagePart[]
  transcript: TranscriptEntry[]
  report: string
  errorCode?: string
  /** What a background run stopped with, as JSON. */
  result?: string
  pause?: PausedRun
  /** For a resumable run: the frames that its last checkpoint accounts for. */
  resumeFrames?: readonly string[]
}

/** A run that woke and had nothing to say leaves no message. */
export function isSilent(run: RunRecord, { ending, parts }: EndedAnswer): boolean {
  return run.background === 1 && parts.length === 0 && ending.status !== 'failed'
}

/** Makes the answer a message of its chat. Call it inside a transaction. */
export async function storeAnswer(
  tables: Tables,
  run: RunRecord,
  answer: EndedAnswer,
): Promise<void> {
  const { ending, parts, transcript, pause } = answer
  const { status, waits = [] } = ending
  const silent = isSilent(run, answer)
  const earlierId =
    run.questions === null
      ? undefined
      : await reviseAnswers(tables, run, {
          stillOpen: pause?.questions ?? [],
          last: silent ? { status, waits } : undefined,
        })

  if (!silent) {
    const metadata = { createdAt: Date.now(), runId: run.id, ...ending }
    const askedBy = pause && run.id
    const message = {
      id: run.answerId,
      parentId: run.parentId,
      parts: await withEditsMerged(tables.messages, run, { parts, metadata }),
      metadata,
      transcript,
      askedBy,
    }
    await (run.background ? addLate : addInTurn)(tables, run, { ...message, role: 'assistant' })
  }

  if (pause) return storePause(tables, run, pause, (silent && earlierId) || run.answerId)
  const { report, errorCode, result, resumeFrames } = answer
  await tables.runs.finish(run.id, { ...ending, report, errorCode, result })
  if (run.questions !== null) await tables.approvals.replace(run.id, [])
  if (resumeFrames) {
    await tables.runs.saveValues(run.id, new Map([[resumeKey, JSON.stringify(resumeFrames)]]))
  }
}

type NewMessage = Parameters<MessageTable['add']>[1][number]

async function addInTurn(
  { chats, messages }: Tables,
  { chatId, workflow }: RunRecord,
  message: NewMessage,
): Promise<void> {
  await chats.advance(chatId, message.id, workflow)
  await messages.add(chatId, [message])
  const last = await messages.lineUpAfter(chatId, message)
  if (last !== message.id) await chats.selectLeaf(chatId, last)
}

/** The outcome of a wait goes to the end of the selected branch, after any answer in progress. */
async function addLate(
  { chats, messages, runs }: Tables,
  { chatId }: RunRecord,
  message: NewMessage,
): Promise<void> {
  const { leafId, workflow } = (await chats.get(chatId))!
  const inProgress = (await runs.unfinishedIn(chatId)).find(isAnswering)
  const parentId = inProgress?.answerId ?? leafId
  const metadata = { ...message.metadata, late: true as const }
  await messages.add(chatId, [{ ...message, parentId, metadata }])
  if (!inProgress) await chats.advance(chatId, message.id, workflow)
}

/** The frames that the answer of a reopened run starts with. */
export function resumeFramesIn(values: ReadonlyMap<string, string>): string[] {
  return JSON.parse(values.get(resumeKey) ?? '[]')
}
