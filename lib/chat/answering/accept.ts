import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { formatBytes } from '../../core/format-bytes.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { ChatRecord } from '../../db/chat-table.ts'
import type { MessageRecord } from '../../db/message-table.ts'
import type { RunOutline, RunRecord } from '../../db/run-table.ts'
import { isEdit } from '../../protocol/artifact.ts'
import type { ChatRequest, IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { MessageMemory } from '../../protocol/record.ts'
import { firstSeqAfter } from '../../runs/log-reader.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'
import { type Caller, nobody, owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import { closeWaitingRun, recordReplies } from '../conversations/question-record.ts'
import { nothingWaiting, type Replies } from '../conversations/questions.ts'
import type { Limits } from '../limits.ts'
import type { Hold } from '../memory-budget.ts'
import { withResultsAtCalls } from './past-rounds.ts'
import type { RunRequest } from './run-request.ts'

const titleLength = 80
/** Each request to a chat looks at all its unfinished runs. */
const maxUnfinishedRuns = 100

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
  hold: Hold
  /** What starts the run, if no person who follows it does. */
  origin?: string
}

/** What a run needs from its chat. */
export interface RunInput {
  conversation: UIMessage[]
  /** By message id. Only a run that starts from its beginning has them. */
  memories: ReadonlyMap<string, MessageMemory>
  uploadIds: string[]
  /** Why an upload cannot be searched, by its id. Only for a run that starts from its beginning. */
  uploadProblems?: ReadonlyMap<string, string>
  hasOtherBranches: boolean
  firstSeq: number
}

export interface Accepted extends RunInput {
  kind: 'new'
  run: RunRecord
  /** What a run that continues has stored. */
  values?: ReadonlyMap<string, string>
  /** What its answer starts as. Default: what a retry finds among `values`. */
  frames?: readonly string[]
}

export type Acceptance =
  | Accepted
  /** The same request came before, and its answer is being written or has been. */
  | { kind: 'running'; run: RunOutline }
  | { kind: 'answered'; answer: MessageRecord }

/** Stores a message and the run that will answer it. Call it inside a transaction. */
export async function acceptMessage(
  tables: Tables,
  turn: Turn,
  chooseWorkflow: (lastUsed: string | undefined) => string,
): Promise<Acceptance> {
  const { chat, tree, unfinished } = await openChat(tables, turn, chooseWorkflow(undefined))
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
  return { kind: 'new', run, ...(await inputFor(tables, run, tree, conversation)) }
}

/** Whether it is the run that answers its chat's last message. No other can start meanwhile. */
export function isAnswering({ status, background }: RunOutline): boolean {
  return status === 'running' && !background
}

/** Closes the questions that a new answer overtakes. Runs in the background stay, unless replaced. */
export async function makeWay(
  tables: Tables,
  unfinished: RunOutline[],
  isReplaced: (run: RunOutline) => boolean = () => false,
): Promise<void> {
  const inTheWay = unfinished.filter((run) => !run.background || isReplaced(run))
  if (inTheWay.some(({ status }) => status === 'running')) throw runActive()
  if (unfinished.length - inTheWay.length >= maxUnfinishedRuns) {
    const message = `This chat has ${maxUnfinishedRuns} runs that wait. Cancel one, or start a new chat.`
    throw new FlowhostError('too_many_runs', message)
  }
  for (const run of inTheWay) await closeWaitingRun(tables, run)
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

export async function inputFor(
  { uploads }: Tables,
  run: RunRecord,
  tree: MessageTree,
  conversation: UIMessage[],
): Promise<RunInput> {
  const isStarting = run.checkpoint === null
  const uploadIds = await uploads.idsIn(run.chatId)
  return {
    conversation,
    memories: isStarting
      ? withResultsAtCalls(conversation, await tree.memoriesOf(conversation))
      : new Map(),
    uploadIds,
    uploadProblems:
      isStarting && uploadIds.length > 0 ? await uploads.problemsIn(run.chatId) : undefined,
    hasOtherBranches: tree.count > conversation.length,
    firstSeq: firstSeqAfter(tree.count - 1),
  }
}

export function runActive(): FlowhostError {
  return new FlowhostError(
    'run_active',
    'This chat is still being answered. Wait for the answer to end, or stop it.',
  )
}

async function openChat(
  { chats, messages, runs }: Tables,
  { caller, chatId: id, request, message, hold }: Turn,
  workflow: string,
): Promise<{ chat: ChatRecord; tree: MessageTree; unfinished: RunOutline[] }> {
  const title = titleOf(request.messages?.find(({ role }) => role === 'user') ?? message)
  const now = Date.now()
  const times = { createdAt: now, updatedAt: now }
  const chat = { id, owner: caller.owner, title, workflow, leafId: null, revision: 0, ...times }
  if (await chats.create(chat)) {
    return { chat, tree: new MessageTree(messages, id, hold), unfinished: [] }
  }
  return {
    chat: owned(caller, await chats.get(id), 'chat'),
    tree: await MessageTree.open(messages, id, hold),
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

type RunStart = Pick<
  RunRecord,
  'chatId' | 'owner' | 'workflow' | 'holder' | 'parentId' | 'request' | 'origin'
>

export function newRun(start: RunStart): RunRecord {
  const now = Date.now()
  return {
    ...start,
    id: randomUUID(),
    answerId: randomUUID(),
    secret: randomUUID(),
    status: 'running',
    background: 0,
    epoch: 1,
    recoveries: 0,
    createdAt: now,
    updatedAt: now,
    error: null,
    stranded: null,
    questions: null,
    waits: null,
    replies: null,
    checkpoint: null,
    report: null,
    result: null,
  }
}

/** Throws if the chat is full, or its owner has used up their tokens or has too many answers in progress. */
export async function admit(
  { runs, usage }: Tables,
  { caller, limits }: Pick<Turn, 'caller' | 'limits'>,
  tree: MessageTree,
): Promise<void> {
  refuseFullChat(tree.size, limits)
  const { tokensPerUserPerDay: tokens } = limits
  if (tokens !== undefined && (await usage.tokensToday(caller.owner)) >= tokens) {
    const message = `You have used your ${tokens.toLocaleString('en')} tokens for today. There are more at midnight, UTC.`
    throw new FlowhostError('token_limit', message)
  }
  if (caller.owner === nobody.owner) return
  if ((await runs.countRunning(caller.owner)) < limits.runsPerUser) return
  throw new FlowhostError(
    'too_many_runs',
    `You have ${limits.runsPerUser} answers in progress, which is the limit. Wait for one to end.`,
  )
}

export function refuseFullChat(size: number, { chatBytes }: Limits): void {
  if (size <= chatBytes) return
  const message = `A chat may hold ${formatBytes(chatBytes)}, counting all its branches. Start a new chat, or send less.`
  throw new FlowhostError('chat_too_large', message)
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
