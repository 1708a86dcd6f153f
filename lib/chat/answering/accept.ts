import { randomUUID } from 'node:crypto'
import type { Tables } from '../../db/chat-store.ts'
import type { ChatRecord } from '../../db/chat-table.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { RunOutline, RunRecord } from '../../db/run-record.ts'
import { isEdit } from '../../protocol/artifact.ts'
import type { IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'
import { owned } from '../caller.ts'
import type { RecentChats } from '../conversations/known-messages.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import { recordReplies } from '../conversations/question-record.ts'
import { nothingWaiting, type Replies } from '../conversations/questions.ts'
import { admit, isAnswering, makeWay, runActive, tooManyMessages } from './admission.ts'
import { type Acceptance, type Accepted, inputFor, newRun, type Turn } from './turn.ts'

const titleLength = 80

/** Stores a message and the run that will answer it. Call it inside a transaction. */
export async function acceptMessage(
  tables: Tables,
  turn: Turn,
  chooseWorkflow: (lastUsed: string | undefined) => string,
  recent?: RecentChats,
): Promise<Acceptance> {
  const { chat, tree, unfinished } = await openChat(tables, turn, chooseWorkflow(undefined), recent)
  const { question, conversation } = await placeMessages(tree, chat, turn)

  if (!tree.added.has(question) && turn.message.id !== undefined) {
    const answering = unfinished.find(isAnswering)
    if (answering?.parentId === question.id) return { kind: 'running', run: answering }
    const answer = await tree.answerTo(question.id)
    if (answer && turn.request.trigger !== 'regenerate-message') return { kind: 'answered', answer }
  }
  // Answering a message again starts its wait again, which must not leave two.
  await makeWay(tables, unfinished, ({ parentId }) => parentId === question.id)
  if (conversation.length > turn.limits.messages) throw tooManyMessages(turn.limits)
  await admit(tables, turn, tree)

  const run = newRun({
    chatId: chat.id,
    owner: chat.owner,
    workflow: chooseWorkflow(chat.workflow),
    holder: turn.holder,
    parentId: question.id,
    request: JSON.stringify(turn.stored),
    origin: turn.origin ?? null,
  })
  await storeMessages(tables, turn, tree, run)
  await tables.runs.create(run)
  const onCommit = (): void => recent?.keep(chat, tree.known)
  return { kind: 'new', run, onCommit, ...(await inputFor(tables, run, tree, conversation)) }
}

/**
 * Claims a waiting run for a person's replies. `earlier` is the conversation before them. Call it
 * inside a transaction.
 */
export async function acceptReplies(
  tables: Tables,
  turn: Turn,
  waiting: { run: RunRecord; replies: Replies; earlier: UIMessage[] },
): Promise<Accepted> {
  owned(turn.caller, await tables.chats.get(turn.chatId), 'chat')
  if ((await tables.runs.unfinishedIn(turn.chatId)).some(isAnswering)) throw runActive()
  const tree = await MessageTree.open(tables.messages, turn.chatId, turn.hold)
  const reply = tree.place(turn.message, waiting.earlier.at(-1)!.id)
  await admit(tables, turn, tree)
  const run = await tables.runs.continue(waiting.run, {
    holder: turn.holder,
    parentId: reply.id,
    answerId: randomUUID(),
    request: JSON.stringify(turn.stored),
    replies: JSON.stringify(waiting.replies),
    background: 0,
  })
  if (!run) throw nothingWaiting()

  const replies = Object.entries(waiting.replies).map(([id, data]) => [id, { data }])
  await recordReplies(tables, waiting.run, Object.fromEntries(replies))
  await storeMessages(tables, turn, tree, run)
  const conversation = [...waiting.earlier, tree.toUIMessage(reply)]
  return { kind: 'new', run, ...(await inputFor(tables, run, tree, conversation)) }
}

async function openChat(
  { chats, messages, runs }: Tables,
  { caller, chatId: id, request, message, hold }: Turn,
  workflow: string,
  recent: RecentChats | undefined,
): Promise<{ chat: ChatRecord; tree: MessageTree; unfinished: RunOutline[] }> {
  const title = titleOf(request.messages?.find(({ role }) => role === 'user') ?? message)
  const now = Date.now()
  const times = { createdAt: now, updatedAt: now }
  const chat = { id, owner: caller.owner, title, workflow, leafId: null, revision: 0, ...times }
  if (await chats.create(chat)) {
    return { chat, tree: new MessageTree(messages, id, hold), unfinished: [] }
  }
  const stored = owned(caller, await chats.get(id), 'chat')
  return {
    chat: stored,
    tree: await MessageTree.open(messages, id, hold, recent?.take(stored)),
    unfinished: await runs.unfinishedIn(id),
  }
}

async function placeMessages(
  tree: MessageTree,
  chat: ChatRecord,
  { request: { messages, parentId }, message }: Turn,
): Promise<{ question: MessageRecord; conversation: UIMessage[] }> {
  if (!messages) {
    const parent = parentId === undefined ? chat.leafId : parentId && tree.outlineOf(parentId).id
    const question = (await tree.recognize(message)) ?? tree.place(message, parent)
    return {
      question,
      conversation: await tree.conversationTo(question.id),
    }
  }
  // The workflow sees the conversation as it was sent, plus stored edits that the client lacks.
  const records = await tree.placeConversation(messages, chat.leafId)
  const conversation = records.map((record, index) => {
    const parts = messages[index]?.parts ?? []
    const edits = record.parts.filter(
      (part) => isEdit(part) && !parts.some(({ id }) => id === part.id),
    )
    return tree.toUIMessage({ ...record, parts: [...parts, ...edits] })
  })
  return { question: records.at(-1)!, conversation }
}

async function storeMessages(
  { chats, messages, uploads }: Tables,
  { caller, chatId }: Turn,
  tree: MessageTree,
  run: RunRecord,
): Promise<void> {
  const added = [...tree.added]
  const attached = added.flatMap((message) => new ServerMessage(message).attachments)
  const ids = [...new Set(attached.flatMap(({ id }) => id ?? []))]
  for (const id of ids) owned(caller, await uploads.get(id), 'upload')

  await messages.add(chatId, added)
  await uploads.attach(chatId, ids)
  await chats.advance(chatId, run.parentId, run.workflow)
}

function titleOf(message: IncomingMessage): string {
  const text = getMessageTextContent(message).trim().slice(0, 1000).replace(/\s+/g, ' ')
  const characters = [...(text || (new ServerMessage(message).attachments[0]?.filename ?? 'Chat'))]
  if (characters.length <= titleLength) return characters.join('')
  const start = characters.slice(0, titleLength - 1).join('')
  return `${start.trimEnd()}…`
}
