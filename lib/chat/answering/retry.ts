import { randomUUID } from 'node:crypto'
import type { Tables } from '../../db/chat-store.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import { ServerMessage } from '../authoring/server-message.ts'
import { owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import { closeWaitingRun } from '../conversations/questions.ts'
import { type Accepted, admit, inputFor, runActive, type Turn } from './accept.ts'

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

  const unfinished = await runs.unfinishedIn(chat.id)
  if (unfinished?.status === 'running') throw runActive()
  await admit(tables, turn, tree)
  if (unfinished) await closeWaitingRun(tables, unfinished)
  const run = await runs.reopen(ended, { holder: turn.holder, answerId: randomUUID() })
  if (!run) return undefined

  await messages.update(chat.id, {
    ...answer,
    metadata: { ...answer.metadata, resumable: undefined },
  })
  await chats.advance(chat.id, run.parentId, run.workflow)
  const conversation = await tree.conversationTo(run.parentId)
  const input = await inputFor(tables, run, tree, conversation)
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
  if (new ServerMessage(asked).humanResponse.length > 0) return tree.answerTo(asked.id)
  const last = await tree.find(leafId)
  if (last?.metadata.status !== 'failed' || !last.metadata.resumable) return undefined
  const pauses = await messages.askedBy(last.metadata.runId ?? '')
  return pauses.some(({ parentId }) => parentId === asked.id) ? last : undefined
}
