import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { RunRecord } from '../../db/run-record.ts'
import { firstSeqOfLate } from '../../runs/log-reader.ts'
import { ServerMessage } from '../authoring/server-message.ts'
import { owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import { admit, makeWay } from './admission.ts'
import { type Accepted, inputFor, type Turn } from './turn.ts'
import { requestOf } from './run-request.ts'

/**
 * Takes up again a run that failed or was stopped after a person had replied to it. Starting over
 * would ask them again, and repeat what they approved. Gives nothing if `turn` is no such retry.
 * Call it inside a transaction.
 */
export async function acceptRetry(tables: Tables, turn: Turn): Promise<Accepted | undefined> {
  const { chats, messages, runs } = tables
  const found = await chats.get(turn.chatId)
  if (!found) return undefined
  const chat = owned(turn.caller, found, 'chat')
  const tree = await MessageTree.open(messages, chat.id, turn.hold)
  const answer = await unfinishedAnswer(tables, tree, turn, chat.leafId)
  const ended = answer?.metadata.resumable && (await runs.get(answer.metadata.runId ?? ''))
  if (!ended || ended.answerId !== answer.id || ended.checkpoint === null) return undefined

  await makeWay(tables, await runs.unfinishedIn(chat.id))
  await admit(tables, turn, tree)
  const accepted = await reopen(tables, tree, answer, ended, { ...turn, background: 0 })
  if (accepted) await chats.advance(chat.id, ended.parentId, ended.workflow)
  return accepted
}

/** Like `acceptRetry`, by the run's id. Its new answer comes late, at the end of the chat. */
export async function acceptLateRetry(
  tables: Tables,
  runId: string,
  turn: Pick<Turn, 'caller' | 'limits' | 'holder' | 'hold'>,
): Promise<Accepted> {
  const ended = owned(turn.caller, await tables.runs.get(runId), 'run')
  await tables.chats.touch(ended.chatId)
  const tree = await MessageTree.open(tables.messages, ended.chatId, turn.hold)
  await admit(tables, turn, tree)
  const answer = await tree.find(ended.answerId)
  const accepted =
    answer?.metadata.resumable &&
    (await reopen(tables, tree, answer, ended, { ...turn, background: 1 }))
  if (accepted) return { ...accepted, firstSeq: firstSeqOfLate(accepted.run.answerId) }
  throw new FlowhostError('nothing_waiting', 'This run has no point that it could go on from.')
}

async function reopen(
  tables: Tables,
  tree: MessageTree,
  answer: MessageRecord,
  ended: RunRecord,
  { caller, holder, background }: Pick<Turn, 'caller' | 'holder'> & Pick<RunRecord, 'background'>,
): Promise<Accepted | undefined> {
  const { messages, runs } = tables
  // It goes on with the rights that its user has now.
  const request = JSON.stringify({ ...requestOf(ended), user: caller.user })
  const run = await runs.reopen(ended, { holder, background, request, answerId: randomUUID() })
  if (!run) return undefined
  const metadata = { ...answer.metadata, resumable: undefined }
  await messages.update(run.chatId, { ...answer, metadata })
  const input = await inputFor(tables, run, tree, await tree.conversationTo(run.parentId))
  return { kind: 'new', run, values: await runs.values(run.id), ...input }
}

/** A client retries with the reply that led to the answer, or with the question that began it all. */
async function unfinishedAnswer(
  { messages }: Tables,
  tree: MessageTree,
  { message }: Turn,
  leafId: string | null,
): Promise<MessageRecord | undefined> {
  const asked = await tree.recognize(message)
  if (!asked) return undefined
  if (new ServerMessage(asked).humanResponse.length > 0) {
    const answer = await tree.answerTo(asked.id)
    if (!answer || answer.metadata.resumable) return answer
    const reason = 'This answer followed a reply, which can be used only once.'
    throw new FlowhostError(
      'nothing_waiting',
      `${reason} Edit the question, or send a new message.`,
    )
  }
  const last = await tree.find(leafId)
  if (last?.metadata.status !== 'failed' || !last.metadata.resumable) return undefined
  const pauses = await messages.askedBy(last.metadata.runId ?? '')
  return pauses.some(({ parentId }) => parentId === asked.id) ? last : undefined
}
