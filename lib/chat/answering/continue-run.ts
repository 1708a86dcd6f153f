import { FlowhostError } from '../../core/error.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { RunOutline } from '../../db/run-record.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { Snapshot, Workflow } from '../../workflow/index.ts'
import { ServerMessage } from '../authoring/server-message.ts'
import { owned } from '../caller.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import {
  matchReplies,
  nothingWaiting,
  type OpenQuestion,
  openQuestionsOf,
  type Replies,
} from '../conversations/questions.ts'
import type { AnswerFeed } from '../stream/answer-feed.ts'
import { acceptReplies } from './accept.ts'
import { isAnswering, runActive } from './admission.ts'
import type { Turn } from './turn.ts'
import { requestOf } from './run-request.ts'
import type { Runner, RunnerOptions } from './runner.ts'
import { type LoadedRun, snapshotOf, withWorkflow } from './saved-run.ts'

export interface RepliedRun extends LoadedRun {
  replies: Replies
  /** The conversation before the message that holds the replies. */
  earlier: UIMessage[]
}

/**
 * Continues a waiting run with a person's replies. The workflow checks them before the run is
 * claimed, so a reply that it refuses leaves the question open.
 */
export async function continueRun(
  runner: Runner,
  options: RunnerOptions,
  request: Turn,
): Promise<AnswerFeed> {
  const { store } = options
  const waiting = await store.transaction((tables) => loadRepliedRun(tables, request))
  const body = { ...requestOf(waiting.run).body, ...request.stored.body }
  const turn = { ...request, stored: { ...request.stored, body } }
  const saved = { ...waiting, run: { ...waiting.run, request: JSON.stringify(turn.stored) } }

  return withWorkflow(options, saved, async (built) => {
    await checkReplies(built.workflow, snapshotOf(waiting)!, waiting.replies)
    const accepted = await store.transaction((tables) => acceptReplies(tables, turn, waiting))
    runner.start({ ...accepted, values: waiting.values }, turn.hold, built)
    return runner.follow(accepted.run)
  })
}

async function checkReplies(
  workflow: Workflow,
  snapshot: Snapshot,
  replies: Replies,
): Promise<void> {
  for (const [id, data] of Object.entries(replies)) {
    // The code decides, since the tool may have got its approvers after it asked.
    if (workflow.approversOf(snapshot, id).length > 0) throw notYours()
    await workflow.checkAnswer(snapshot, id, data)
  }
}

function notYours(): FlowhostError {
  return new FlowhostError('not_approver', 'Someone else has to decide on this call.')
}

async function loadRepliedRun(tables: Tables, turn: Turn): Promise<RepliedRun> {
  const { chats, runs, messages, uploads } = tables
  const { caller, chatId, message, hold } = turn
  const chat = await chats.get(chatId)
  const unfinished = chat ? await runs.unfinishedIn(owned(caller, chat, 'chat').id) : []
  if (unfinished.some(isAnswering)) throw runActive()
  const tree = await MessageTree.open(messages, chatId, hold)
  // A reply that arrives twice must not answer the run's next question.
  if (!chat || (await tree.recognize(message))) throw nothingWaiting()

  const { id, replies } = await findAsker(unfinished, tree, turn)
  const run = await runs.lock(id)
  if (run?.status !== 'waiting') throw run?.status === 'running' ? runActive() : nothingWaiting()
  // Other messages may have followed the question, and the reply goes after them.
  const isOnBranch = tree.pathTo(chat.leafId).some(({ id }) => id === run.answerId)
  const parentId = isOnBranch ? chat.leafId : run.answerId
  const earlier = await tree.conversationTo(parentId)
  return {
    run,
    replies,
    earlier,
    conversation: [...earlier, tree.toUIMessage(tree.place(message, parentId))],
    values: await runs.values(run.id),
    uploadIds: await uploads.idsIn(chatId),
  }
}

/** The run whose questions the message answers. One message answers one run. */
async function findAsker(
  runs: RunOutline[],
  tree: MessageTree,
  { message, request }: Turn,
): Promise<{ id: string; replies: Replies }> {
  const given = new ServerMessage(message).humanResponse
  // A client that says which answer it is looking at, and names no question, means that answer's.
  const answerSeen = request.messages?.findLast(({ role }) => role === 'assistant')
  const { runId, questions = [] } =
    (await tree.find(answerSeen?.id ?? request.parentId))?.metadata ?? {}
  const isMeant = ({ publicId }: OpenQuestion): boolean =>
    runId === undefined || [...questions, ...given].some(({ id }) => id === publicId)

  const open = runs.flatMap((run) =>
    openQuestionsOf(run)
      .filter(isMeant)
      .map((question) => ({ ...question, runId: run.id })),
  )
  const matched = matchReplies(open, given)
  if (matched.some(([{ forOthers }]) => forOthers)) throw notYours()
  const id = matched[0]![0].runId
  if (matched.some(([question]) => question.runId !== id)) {
    const advice = 'These replies are for different runs. Send them in separate messages.'
    throw new FlowhostError('invalid_answer', advice)
  }
  return { id, replies: Object.fromEntries(matched.map(([{ id }, data]) => [id, data])) }
}
