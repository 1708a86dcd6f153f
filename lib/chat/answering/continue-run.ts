import { currentScope, inScope } from '../../core/scope.ts'
import { withDeadline } from '../../core/with-deadline.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { unpackCheckpoint } from '../../runs/checkpoint-packer.ts'
import type { Snapshot } from '../../workflow/host.ts'
import type { Workflow } from '../../workflow/index.ts'
import { ServerMessage } from '../authoring/server-message.ts'
import { owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import {
  matchReplies,
  nothingWaiting,
  openQuestionsOf,
  type Replies,
} from '../conversations/questions.ts'
import type { AnswerFeed } from '../stream/answer-feed.ts'
import { acceptReplies, runActive, type Turn } from './accept.ts'
import { requestOf, toChatBody } from './run-request.ts'
import type { Runner, RunnerOptions } from './runner.ts'
import type { Workflows } from './workflows.ts'

interface WaitingRun {
  run: RunRecord
  values: Map<string, string>
  replies: Replies
  /** The conversation before the replies, and the message that holds them. */
  earlier: UIMessage[]
  reply: UIMessage
  uploadIds: string[]
}

/**
 * Continues a waiting run with a person's replies. The workflow checks them before the run is
 * claimed, so a reply that it refuses leaves the question open.
 */
export async function continueRun(
  runner: Runner,
  { store, workflows, limits }: RunnerOptions,
  request: Turn,
): Promise<AnswerFeed> {
  const waiting = await store.transaction((tables) => loadWaitingRun(tables, request))
  const { run, values } = waiting
  const body = { ...requestOf(run).body, ...request.stored.body }
  const turn = { ...request, stored: { ...request.stored, body } }

  const controller = new AbortController()
  const build = (signal: AbortSignal) => buildAndCheck(workflows, turn, waiting, signal)
  try {
    const workflow = await withDeadline(controller, limits.runMs, build, 'The factory')
    const accepted = await store.transaction((tables) => acceptReplies(tables, turn, waiting))
    runner.start({ ...accepted, values }, turn.hold, { workflow, controller })
    return runner.follow(accepted.run)
  } catch (error) {
    controller.abort(error)
    throw error
  }
}

async function loadWaitingRun(
  { chats, runs, messages, uploads }: Tables,
  { caller, chatId, message, request, hold }: Turn,
): Promise<WaitingRun> {
  const chat = await chats.get(chatId)
  const run = chat && (await runs.unfinishedIn(owned(caller, chat, 'chat').id))
  if (run?.status === 'running') throw runActive()
  const tree = await MessageTree.open(messages, chatId, hold)
  // A reply that arrives twice must not answer the run's next question.
  if (!run || (await tree.recognize(message))) throw nothingWaiting()

  // A client that says which answer it is looking at can only mean that answer's questions.
  const answerSeen = request.messages?.findLast(({ role }) => role === 'assistant')
  const { runId, questions = [] } =
    (await tree.find(answerSeen?.id ?? request.parentId))?.metadata ?? {}
  const open = openQuestionsOf(run).filter(
    ({ publicId }) => runId === undefined || questions.some(({ id }) => id === publicId),
  )
  return {
    run,
    replies: matchReplies(open, new ServerMessage(message).humanResponse),
    earlier: await tree.conversationTo(run.answerId),
    reply: tree.toUIMessage(tree.place(message, run.answerId)),
    values: await runs.values(run.id),
    uploadIds: await uploads.idsIn(chatId),
  }
}

function buildAndCheck(
  workflows: Workflows,
  { stored }: Turn,
  { run, values, replies, earlier, reply, uploadIds }: WaitingRun,
  signal: AbortSignal,
): Promise<Workflow> {
  const { snapshot } = unpackCheckpoint(run.checkpoint ?? '', values) as { snapshot: Snapshot }
  const body = toChatBody(run, stored, [...earlier, reply])
  const chat = { id: run.chatId, workflow: run.workflow }
  return inScope(
    { runId: run.id, chat, uploadIds, signal, mayRead: currentScope().mayRead },
    async () => {
      const workflow = await workflows.build(run.workflow, body, { user: stored.user, signal })
      for (const [id, data] of Object.entries(replies))
        await workflow.checkAnswer(snapshot, id, data)
      return workflow
    },
  )
}
