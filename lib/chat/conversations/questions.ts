import { FlowhostError } from '../../core/error.ts'
import { isRecord, type Json } from '../../core/json.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { DataPart, MessagePart } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import { approvalResponseSchema } from '../../protocol/parts.ts'
import { type AskedQuestion, isOpen } from '../../protocol/record.ts'
import type { Question } from '../../workflow/host.ts'

/** A question as its run stores it. `id` is the engine's, which is unique only within the run. */
export interface OpenQuestion extends Question {
  publicId: string
}

/** Replies by the engine's question id. */
export type Replies = Record<string, Json>

export function openQuestionsOf({ questions }: RunRecord): OpenQuestion[] {
  return JSON.parse(questions ?? '[]')
}

/** Names the questions with which the answer `answerId` pauses. Those in `before` keep their names. */
export function nameQuestions(
  questions: Question[],
  before: OpenQuestion[],
  answerId: string,
): OpenQuestion[] {
  const kept = before.filter(({ id }) => questions.some((question) => question.id === id))
  const named = [...kept]
  for (const question of questions) {
    if (kept.some(({ id }) => id === question.id)) continue
    const { type, id } = question.part
    // A second part with the same id would replace the first, and hide that question.
    const isTaken =
      id !== undefined && named.some(({ part }) => part.type === type && part.id === id)
    const part = isTaken ? { ...question.part, id: `${id}~${question.id}` } : question.part
    named.push({ ...question, part, publicId: `${answerId}.${question.id}` })
  }
  return named
}

export function toAsked({ publicId, part, schema }: OpenQuestion): AskedQuestion {
  return { id: publicId, type: part.type, partId: part.id, schema }
}

export function nothingWaiting(): FlowhostError {
  return new FlowhostError(
    'nothing_waiting',
    'Nothing in this chat is waiting for that reply. It may have been answered: reload to see.',
  )
}

/** Pairs each reply with the one of `open` that it is for. */
export function matchReplies(open: OpenQuestion[], replies: DataPart[]): Replies {
  const matched: Replies = {}
  for (const reply of replies) {
    const unanswered = open.filter(({ id }) => !(id in matched))
    matched[findQuestion(unanswered, reply).id] = (reply.data ?? null) as Json
  }
  return matched
}

function findQuestion(open: OpenQuestion[], { id, data }: DataPart): OpenQuestion {
  const approval = approvalResponseSchema.safeParse(data)
  const question =
    id !== undefined && id !== null
      ? (open.find(({ publicId }) => publicId === id) ?? open.find(({ part }) => part.id === id))
      : approval.success
        ? open.find(({ part }) => toolCallIdOf(part) === approval.data.toolCallId)
        : open.find(({ part }) => !isPart(part, 'tool_approval'))
  if (question) return question
  if (typeof id === 'string' || approval.success || open.length === 0) throw nothingWaiting()
  throw new FlowhostError(
    'invalid_answer',
    `Reply to an approval with { toolCallId, approved }. ${describeIssues(approval.error)}`,
  )
}

function toolCallIdOf(part: { type: string; data?: unknown }): unknown {
  return isPart(part, 'tool_approval') && isRecord(part.data) ? part.data.toolCallId : undefined
}

/** Puts the replies on record, in every answer that lists their questions. */
export function recordReplies(tables: Tables, run: RunRecord, replies: Replies): Promise<void> {
  const answered = openQuestionsOf(run).filter(({ id }) => id in replies)
  const byPublicId = new Map(answered.map(({ id, publicId }) => [publicId, replies[id] ?? null]))
  return updateAnswers(tables, run, 'completed', ({ id }) =>
    byPublicId.has(id) ? { reply: { data: byPublicId.get(id) ?? null } } : undefined,
  )
}

/** Closes the questions that a run which has ended leaves open. Approvals count as denied. */
export async function closeQuestions(tables: Tables, run: RunRecord): Promise<void> {
  if (run.questions !== null)
    await updateAnswers(tables, run, 'cancelled', () => ({ closed: true }))
}

/** Ends a waiting run that will get no reply. */
export async function closeWaitingRun(tables: Tables, run: RunRecord): Promise<void> {
  await tables.runs.finish(run.id, { status: 'cancelled' })
  await closeQuestions(tables, run)
}

async function updateAnswers(
  { messages }: Tables,
  run: RunRecord,
  status: 'completed' | 'cancelled',
  settle: (open: AskedQuestion) => Pick<AskedQuestion, 'reply' | 'closed'> | undefined,
): Promise<void> {
  for (const { parts, metadata, ...message } of await messages.askedBy(run.id)) {
    const questions = (metadata.questions ?? []).map((question) =>
      isOpen(question) ? { ...question, ...settle(question) } : question,
    )
    await messages.update(run.chatId, {
      ...message,
      parts: parts.map((part) => withDecision(part, questions)),
      metadata: { ...metadata, questions, ...(metadata.status === 'waiting' && { status }) },
    })
  }
}

/** An approval's part also shows the decision, for clients that read no metadata. */
function withDecision(part: MessagePart, questions: AskedQuestion[]): MessagePart {
  if (!isPart(part, 'tool_approval') || !isRecord(part.data)) return part
  const question = questions.find(({ type, partId }) => type === part.type && partId === part.id)
  if (!question || isOpen(question) || part.data.status !== 'pending') return part
  const decision = approvalResponseSchema.safeParse(question.reply?.data).data
  const shown = decision?.approved
    ? { status: 'approved', args: decision.editedArgs ?? part.data.args }
    : { status: 'denied' }
  return { ...part, data: { ...part.data, ...shown } }
}
