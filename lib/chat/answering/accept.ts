import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import type { Json } from '../../core/json.ts'
import type { ChatRequest, IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { firstSeqAfter } from '../../runs/log-reader.ts'
import type { ChatRecord } from '../../db/chat-table.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { Tables } from '../../db/chat-store.ts'
import { type Caller, nobody, owned } from '../caller.ts'
import type { Limits } from '../limits.ts'
import { isEdit, MessageTree } from '../conversations/message-tree.ts'
import { closeWaitingRun, nothingWaiting, recordReplies } from '../conversations/questions.ts'
import type { RunRequest } from './run-request.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'

const titleLength = 80

/** A request to answer a message. */
export interface Turn {
  caller: Caller
  chatId: string
  request: ChatRequest
  /** The message to answer. */
  message: IncomingMessage
  stored: RunRequest
  /** The instance that will work on the run. */
  holder: string
  limits: Limits
}

export type Acceptance =
  | {
      kind: 'new'
      run: RunRecord
      conversation: UIMessage[]
      uploadIds: string[]
      firstSeq: number
    }
  /** The same request came before, and its answer is being written or has been. */
  | { kind: 'running'; run: RunRecord }
  | { kind: 'answered'; answer: MessageRecord }

/** Stores a message and the run that will answer it. Call it inside a transaction. */
export async function acceptMessage(
  tables: Tables,
  turn: Turn,
  chooseWorkflow: (lastUsed: string | undefined) => string,
): Promise<Acceptance> {
  const { chat, tree, unfinished } = await openChat(tables, turn, chooseWorkflow(undefined))
  const { question, conversation } = placeMessages(tree, chat, turn)

  if (!tree.added.has(question) && turn.message.id !== undefined) {
    if (unfinished?.status === 'running' && unfinished.parentId === question.id) {
      return { kind: 'running', run: unfinished }
    }
    const answer = tree.childrenOf(question.id).findLast(({ metadata }) => metadata.runId)
    if (answer && turn.request.trigger !== 'regenerate-message') return { kind: 'answered', answer }
  }
  if (unfinished?.status === 'running') throw runActive()
  if (conversation.length > turn.limits.messages) throw tooManyMessages(turn.limits)
  await refuseTooManyRuns(tables, turn)
  if (unfinished) await closeWaitingRun(tables, unfinished, tree.all)

  const run = newRun(turn, chat, chooseWorkflow(chat.workflow), question.id)
  const uploadIds = await storeMessages(tables, turn, tree, run)
  await tables.runs.create(run)
  return { kind: 'new', run, conversation, uploadIds, firstSeq: firstSeqAfter(tree.all.length - 1) }
}

/** Claims a waiting run for a person's replies. Call it inside a transaction. */
export async function acceptReplies(
  tables: Tables,
  turn: Turn,
  waiting: RunRecord,
  replies: Record<string, Json>,
): Promise<Extract<Acceptance, { kind: 'new' }>> {
  owned(turn.caller, await tables.chats.get(turn.chatId), 'chat')
  await refuseTooManyRuns(tables, turn)
  const tree = new MessageTree(await tables.messages.list(turn.chatId))
  const reply = tree.place(turn.message, waiting.answerId)
  const run = await tables.runs.continue(waiting, {
    holder: turn.holder,
    parentId: reply.id,
    answerId: randomUUID(),
    request: JSON.stringify(turn.stored),
    replies: JSON.stringify(replies),
  })
  if (!run) throw nothingWaiting()

  await recordReplies(tables, waiting, tree.all, new ServerMessage(reply).humanResponse)
  const uploadIds = await storeMessages(tables, turn, tree, run)
  const conversation = tree.conversationTo(reply.id)
  return { kind: 'new', run, conversation, uploadIds, firstSeq: firstSeqAfter(tree.all.length - 1) }
}

export function runActive(): FlowhostError {
  return new FlowhostError(
    'run_active',
    'This chat is still being answered. Wait for the answer to end, or stop it.',
  )
}

async function openChat(
  { chats, messages, runs }: Tables,
  { caller, chatId: id, request, message }: Turn,
  workflow: string,
): Promise<{ chat: ChatRecord; tree: MessageTree; unfinished?: RunRecord }> {
  const title = titleOf(request.messages?.find(({ role }) => role === 'user') ?? message)
  const now = Date.now()
  const times = { createdAt: now, updatedAt: now }
  const chat = { id, owner: caller.owner, title, workflow, leafId: null, ...times }
  if (await chats.create(chat)) return { chat, tree: new MessageTree([]) }
  return {
    chat: owned(caller, await chats.get(id), 'chat'),
    tree: new MessageTree(await messages.list(id)),
    unfinished: await runs.unfinishedIn(id),
  }
}

function placeMessages(
  tree: MessageTree,
  chat: ChatRecord,
  { request: { messages, parentId }, message }: Turn,
): { question: MessageRecord; conversation: UIMessage[] } {
  if (!messages) {
    const parent = parentId === undefined ? chat.leafId : parentId && tree.get(parentId).id
    const question = tree.recognize(message) ?? tree.place(message, parent)
    return {
      question,
      conversation: tree.conversationTo(question.id),
    }
  }
  // The workflow sees the conversation as it was sent, plus stored edits that the client lacks.
  const records = tree.placeConversation(messages)
  const conversation = records.map((record, index) => {
    const parts = messages[index]?.parts ?? []
    const edits = record.parts.filter(
      (part) => isEdit(part) && !parts.some(({ id }) => id === part.id),
    )
    return tree.toUIMessage({ ...record, parts: [...parts, ...edits] })
  })
  return { question: tree.get(records.at(-1)?.id ?? ''), conversation }
}

/** Returns the ids of all uploads in the chat. */
async function storeMessages(
  { chats, messages, uploads }: Tables,
  { caller, chatId }: Turn,
  tree: MessageTree,
  run: RunRecord,
): Promise<string[]> {
  const added = [...tree.added]
  const attached = added.flatMap((message) => new ServerMessage(message).attachments)
  const ids = [...new Set(attached.flatMap(({ id }) => id ?? []))]
  for (const id of ids) owned(caller, await uploads.get(id), 'upload')

  await messages.add(chatId, added)
  await uploads.attach(chatId, ids)
  await chats.advance(chatId, run.parentId, run.workflow)
  return uploads.idsIn(chatId)
}

function newRun(turn: Turn, chat: ChatRecord, workflow: string, parentId: string): RunRecord {
  const now = Date.now()
  return {
    id: randomUUID(),
    chatId: chat.id,
    owner: chat.owner,
    workflow,
    status: 'running',
    holder: turn.holder,
    epoch: 1,
    recoveries: 0,
    parentId,
    answerId: randomUUID(),
    createdAt: now,
    updatedAt: now,
    error: null,
    request: JSON.stringify(turn.stored),
    questions: null,
    replies: null,
    checkpoint: null,
    report: null,
  }
}

async function refuseTooManyRuns({ runs }: Tables, { caller, limits }: Turn): Promise<void> {
  if (caller.owner === nobody.owner) return
  if ((await runs.countRunning(caller.owner)) < limits.runsPerUser) return
  throw new FlowhostError(
    'too_many_runs',
    `You have ${limits.runsPerUser} answers in progress, which is the limit. Wait for one to end.`,
  )
}

export function tooManyMessages(limits: Limits): FlowhostError {
  return new FlowhostError(
    'too_many_messages',
    `A conversation may have ${limits.messages} messages at most. Start a new chat.`,
  )
}

function titleOf(message: IncomingMessage): string {
  const text = getMessageTextContent(message).trim().slice(0, 1000).replace(/\s+/g, ' ')
  const characters = [...(text || (new ServerMessage(message).attachments[0]?.filename ?? 'Chat'))]
  if (characters.length <= titleLength) return characters.join('')
  return `${characters
    .slice(0, titleLength - 1)
    .join('')
    .trimEnd()}…`
}
