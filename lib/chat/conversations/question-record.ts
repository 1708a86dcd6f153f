// What became of a run's questions and waits is written into the answers with which it paused.
import { isRecord } from '../../core/json.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunOutline } from '../../db/run-record.ts'
import type { MessageMetadata, MessagePart, UIMessage } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import { approvalResponseSchema } from '../../protocol/parts.ts'
import { type AskedQuestion, isOpen, type Reply } from '../../protocol/record.ts'
import { type OpenQuestion, openQuestionsOf } from './questions.ts'

type Content = Pick<UIMessage, 'parts' | 'metadata'>

interface Revision {
  /** Any other question that has no reply is closed. An approval then counts as denied. */
  stillOpen: OpenQuestion[]
  /** By the question's public id. */
  replies?: ReadonlyMap<string, Reply>
  /** For the last of the answers. All others stop waiting. */
  last?: Pick<MessageMetadata, 'status' | 'waits'>
}

/** Puts replies on record. They are given by the id that their question has within the run. */
export async function recordReplies(
  tables: Tables,
  run: RunOutline,
  given: Record<string, Reply>,
): Promise<void> {
  const stillOpen = openQuestionsOf(run)
  const replies = new Map(
    stillOpen.flatMap(({ id, publicId }) => (given[id] ? [[publicId, given[id]] as const] : [])),
  )
  await reviseAnswers(tables, run, { stillOpen, replies })
}

/** Ends a waiting run that is not to go on. */
export async function closeWaitingRun(tables: Tables, run: RunOutline): Promise<void> {
  await tables.runs.finish(run.id, { status: 'cancelled' })
  await tables.approvals.replace(run.id, [])
  await reviseAnswers(tables, run, { stillOpen: [], last: { status: 'cancelled' } })
}

/** Gives the id of the last answer with which the run has paused. */
export async function reviseAnswers(
  { chats, messages }: Tables,
  run: RunOutline,
  { last, ...revision }: Revision,
): Promise<string | undefined> {
  await chats.touch(run.chatId)
  const answers = await messages.askedBy(run.id)
  for (const answer of answers) {
    const { parts, metadata } = withQuestionsRevised(answer, revision)
    if (metadata.status === 'waiting') metadata.status = 'completed'
    metadata.waits &&= []
    if (answer === answers.at(-1)) Object.assign(metadata, last)
    if (JSON.stringify(metadata) === JSON.stringify(answer.metadata)) continue
    await messages.update(run.chatId, { ...answer, parts, metadata })
  }
  return answers.at(-1)?.id
}

export function withQuestionsRevised(
  { parts, metadata }: Content,
  { stillOpen, replies }: Revision,
): Required<Content> {
  const questions = (metadata?.questions ?? []).map((question): AskedQuestion => {
    if (!isOpen(question)) return question
    const reply = replies?.get(question.id)
    if (reply) return { ...question, reply }
    const isStillOpen = stillOpen.some(({ publicId }) => publicId === question.id)
    return isStillOpen ? question : { ...question, closed: true }
  })
  return {
    parts: parts.map((part) => withDecision(part, questions)),
    metadata: { ...metadata, questions },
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
