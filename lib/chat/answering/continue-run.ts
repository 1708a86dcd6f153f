import type { Json } from '../../core/json.ts'
import { inScope } from '../../core/scope.ts'
import { withDeadline } from '../../core/with-deadline.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { unpackCheckpoint } from '../../runs/checkpoint-packer.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { Snapshot } from '../../workflow/host.ts'
import type { Workflow } from '../../workflow/index.ts'
import { acceptReplies, runActive, type Turn } from './accept.ts'
import type { AnswerFeed } from '../stream/answer-feed.ts'
import { owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import { matchReplies, nothingWaiting } from '../conversations/questions.ts'
import { requestOf, toChatBody } from './run-request.ts'
import type { Runner, RunnerOptions } from './runner.ts'
import { ServerMessage } from '../authoring/server-message.ts'
import type { Workflows } from './workflows.ts'

interface WaitingRun {
  run: RunRecord
  values: Map<string, string>
  /** By question id. */
  replies: Record<string, Json>
  /** It ends with the replies. */
  conversation: UIMessage[]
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
  const { run, values, replies } = waiting
  const body = { ...requestOf(run).body, ...request.stored.body }
  const turn = { ...request, stored: { ...request.stored, body } }

  const controller = new AbortController()
  const build = (signal: AbortSignal) => buildAndCheck(workflows, turn, waiting, signal)
  try {
    const workflow = await withDeadline(controller, limits.runMs, build, 'The factory')
    const accepted = await store.transaction((tables) => acceptReplies(tables, turn, run, replies))
    runner.start(accepted.run, { ...accepted, built: { workflow, controller } }, values)
    return runner.follow(accepted.run)
  } catch (error) {
    controller.abort(error)
    throw error
  }
}

async function loadWaitingRun(
  { chats, runs, messages, uploads }: Tables,
  { caller, chatId, message }: Turn,
): Promise<WaitingRun> {
  const chat = await chats.get(chatId)
  const run = chat && (await runs.unfinishedIn(owned(caller, chat, 'chat').id))
  if (run?.status === 'running') throw runActive()
  const tree = new MessageTree(await messages.list(chatId))
  // A reply that arrives twice must not answer the run's next question.
  if (!run || tree.recognize(message)) throw nothingWaiting()
  return {
    run,
    values: await runs.values(run.id),
    replies: matchReplies(run, new ServerMessage(message).humanResponse),
    conversation: tree.conversationTo(tree.place(message, run.answerId).id),
    uploadIds: await uploads.idsIn(chatId),
  }
}

function buildAndCheck(
  workflows: Workflows,
  { stored }: Turn,
  { run, values, replies, conversation, uploadIds }: WaitingRun,
  signal: AbortSignal,
): Promise<Workflow> {
  const { snapshot } = unpackCheckpoint(run.checkpoint ?? '', values) as { snapshot: Snapshot }
  const body = toChatBody(run, stored, conversation)
  return inScope({ runId: run.id, uploadIds, signal }, async () => {
    const workflow = await workflows.build(run.workflow, body, { user: stored.user, signal })
    for (const [id, reply] of Object.entries(replies))
      await workflow.checkAnswer(snapshot, id, reply)
    return workflow
  })
}
