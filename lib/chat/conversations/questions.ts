import { FlowhostError } from '../../core/error.ts'
import { isRecord, type Json } from '../../core/json.ts'
import { describeIssues } from '../../core/zod-issues.ts'
import type { RunRecord } from '../../db/run-record.ts'
import type { DataPart, UIMessage } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import { approvalResponseSchema } from '../../protocol/parts.ts'
import type { AskedQuestion } from '../../protocol/record.ts'
import type { Question } from '../../workflow/host.ts'

/** A question as its run stores it. `id` is the engine's, which is unique only within the run. */
export interface OpenQuestion extends Question {
  publicId: string
}

/** Replies by the engine's question id. */
export type Replies = Record<string, Json>

export function openQuestionsOf({ questions }: Pick<RunRecord, 'questions'>): OpenQuestion[] {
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

export function toAsked({ publicId, part, schema, forOthers }: OpenQuestion): AskedQuestion {
  return { id: publicId, type: part.type, partId: part.id, schema, forOthers }
}

export function nothingWaiting(): FlowhostError {
  return new FlowhostError(
    'nothing_waiting',
    'Nothing in this chat is waiting for that reply. It may have been answered: reload to see.',
  )
}

/** Pairs each reply with the one of `open` that it is for. */
export function matchReplies<Open extends OpenQuestion>(
  open: Open[],
  replies: DataPart[],
): [Open, Json][] {
  const matched = new Map<Open, Json>()
  for (const reply of replies) {
    const unanswered = open.filter((question) => !matched.has(question))
    matched.set(findQuestion(unanswered, reply), (reply.data ?? null) as Json)
  }
  return [...matched]
}

function findQuestion<Open extends OpenQuestion>(open: Open[], { id, data }: DataPart): Open {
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

/** Whether a user said it of their own accord, and not in reply to a workflow. */
export function isQuestion({ role, parts }: Pick<UIMessage, 'role' | 'parts'>): boolean {
  return role === 'user' && !parts.some((part) => isPart(part, 'human_response'))
}
