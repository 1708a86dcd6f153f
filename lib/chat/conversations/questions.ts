import { FlowhostError } from '../../core/error.ts'
import { type Json, isRecord } from '../../core/json.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import { type DataPart, isDataPart, type MessagePart } from '../../protocol/message.ts'
import { approvalResponseSchema } from '../../protocol/parts.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { Question } from '../../workflow/host.ts'

const approvalType = 'data-tool_approval'

export function nothingWaiting(): FlowhostError {
  return new FlowhostError(
    'nothing_waiting',
    'Nothing in this chat is waiting for that reply. It may have been answered: reload to see.',
  )
}

/** Pairs each reply with the open question that it is for, by the question's id. */
export function matchReplies(run: RunRecord, replies: DataPart[]): Record<string, Json> {
  const open: Question[] = JSON.parse(run.questions ?? '[]')
  const matched: Record<string, Json> = {}
  for (const reply of replies) {
    const question = findQuestion(
      open.filter(({ id }) => !(id in matched)),
      reply,
    )
    matched[question.id] = (reply.data ?? null) as Json
  }
  return matched
}

function findQuestion(open: Question[], reply: DataPart): Question {
  const approval = approvalResponseSchema.safeParse(reply.data)
  const others = open.filter(({ part }) => part.type !== approvalType)
  const question = approval.success
    ? open.find(({ part }) => toolCallIdOf(part) === approval.data.toolCallId)
    : (others.find(({ part }) => part.id !== undefined && part.id === reply.id) ?? others[0])
  if (question) return question
  if (approval.success || open.length === 0) throw nothingWaiting()
  throw new FlowhostError(
    'invalid_answer',
    `Reply to an approval with { toolCallId, approved }. ${describeIssues(approval.error)}`,
  )
}

function toolCallIdOf(part: { type: string; data?: unknown }): unknown {
  return part.type === approvalType && isRecord(part.data) ? part.data.toolCallId : undefined
}

/** Shows the decisions on the messages that asked for them. */
export async function recordReplies(
  tables: Tables,
  run: RunRecord,
  messages: MessageRecord[],
  replies: DataPart[],
): Promise<void> {
  const decisions = replies.flatMap(({ data }) => approvalResponseSchema.safeParse(data).data ?? [])
  await updateAnswers(tables, run, messages, 'completed', (approval) => {
    const decision = decisions.find(({ toolCallId }) => toolCallId === approval.toolCallId)
    if (!decision) return undefined
    if (!decision.approved) return { status: 'denied' }
    return { status: 'approved', args: decision.editedArgs ?? approval.args }
  })
}

/** Ends a waiting run that will get no reply. Its open approvals count as denied. */
export async function closeWaitingRun(
  tables: Tables,
  run: RunRecord,
  messages: MessageRecord[],
): Promise<void> {
  await tables.runs.finish(run.id, { status: 'cancelled' })
  await updateAnswers(tables, run, messages, 'cancelled', () => ({ status: 'denied' }))
}

async function updateAnswers(
  tables: Tables,
  run: RunRecord,
  messages: MessageRecord[],
  status: 'completed' | 'cancelled',
  decide: (pendingApproval: Record<string, unknown>) => object | undefined,
): Promise<void> {
  const decided = (part: MessagePart): MessagePart => {
    if (!isDataPart(part, approvalType) || !isRecord(part.data)) return part
    if (part.data.status !== 'pending') return part
    return { ...part, data: { ...part.data, ...decide(part.data) } }
  }
  for (const message of messages) {
    if (message.metadata.runId !== run.id) continue
    message.parts = message.parts.map(decided)
    if (message.id === run.answerId) message.metadata.status = status
    await tables.messages.update(run.chatId, message)
  }
}
