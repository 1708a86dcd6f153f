import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { inScope } from '../core/scope.ts'
import { withDeadline } from '../core/with-deadline.ts'
import type { ChatRequest, IncomingMessage } from '../protocol/chat-request.ts'
import { answerStatusSchema, type UIMessage } from '../protocol/message.ts'
import { unpackCheckpoint } from '../runs/checkpoint-packer.ts'
import type { MessageRecord } from '../runs/store/message-table.ts'
import type { RunRecord } from '../runs/store/run-table.ts'
import type { Snapshot } from '../workflow/host.ts'
import { acceptMessage, acceptReplies, runActive, tooManyMessages, type Turn } from './accept.ts'
import { type AnswerAddress, AnswerFeed } from './answer-feed.ts'
import { type Caller, owned } from './caller.ts'
import { partsToFrames } from './frames-to-parts.ts'
import { MessageTree } from './message-tree.ts'
import { closeWaitingRun, matchReplies, nothingWaiting } from './questions.ts'
import { requestOf, toChatBody } from './run-request.ts'
import type { Runner, RunnerOptions } from './runner.ts'
import { getMessageTextContent, ServerMessage } from './server-message.ts'

/** Asks for answers, follows them and stops them, on behalf of a caller. */
export class Answers {
  readonly #runner: Runner
  readonly #options: RunnerOptions
  readonly #accepting = new Set<Promise<unknown>>()
  #closed = false

  constructor(runner: Runner, options: RunnerOptions) {
    this.#runner = runner
    this.#options = options
  }

  /** Once this resolves, the message is stored and its run will finish or fail with a reason. */
  async ask(caller: Caller, request: ChatRequest, { suggest = false } = {}): Promise<AnswerFeed> {
    const { limits } = this.#options
    const { messages, message: _message, ...body } = request
    const message = messageToAnswer(request)
    if (messages && messages.length > limits.messages) throw tooManyMessages(limits)
    this.#refuseIfBusy()

    const turn: Turn = {
      caller,
      chatId: request.id ?? randomUUID(),
      request,
      message,
      stored: { body, user: caller.user, suggest },
      holder: this.#runner.keeper.lease.instance.id,
      limits,
    }
    const isReply = new ServerMessage(message).humanResponse.length > 0
    const accepted = isReply ? this.#reply(turn) : this.#answer(turn)
    this.#accepting.add(accepted)
    return accepted.finally(() => this.#accepting.delete(accepted))
  }

  /** Follows the chat's answer in progress, if there is one, from after frame number `after`. */
  async follow(caller: Caller, chatId: string, after = 0): Promise<AnswerFeed | undefined> {
    const run = await this.#options.store.use(async ({ chats, runs }) => {
      // `useChat` asks this of a chat that it has yet to send.
      const chat = await chats.get(chatId)
      return chat && runs.unfinishedIn(owned(caller, chat, 'chat').id)
    })
    return run?.status === 'running' ? this.#runner.follow(run, after) : undefined
  }

  /** Waits for an answer to end, through any rewinds, and gives it as it is stored. */
  async message(feed: AnswerFeed): Promise<UIMessage> {
    while (!(await feed.next()).done);
    const { chatId, runId, answerId } = feed.address
    if (this.#closed && !feed.ending) throw shuttingDown()
    const { run, stored } = await this.#options.store.use(async ({ runs, messages }) => ({
      run: feed.ending ? undefined : await runs.get(runId),
      stored: await messages.get(chatId, answerId),
    }))
    if (stored)
      return { id: answerId, role: 'assistant', parts: stored.parts, metadata: stored.metadata }
    if (run && !feed.left) return this.message(this.#runner.follow(run))
    throw new FlowhostError('run_failed', feed.ending?.error ?? 'The answer was not finished.')
  }

  /** Ends the chat's running or waiting run, if it has one. Returns whether it had. */
  async cancel(caller: Caller, chatId: string, only?: AnswerAddress): Promise<boolean> {
    for (;;) {
      const run = await this.#options.store.transaction(async (tables) => {
        owned(caller, await tables.chats.get(chatId), 'chat')
        const run = await tables.runs.unfinishedIn(chatId)
        if (only && (run?.answerId !== only.answerId || run.status !== 'running')) return undefined
        if (run?.status === 'waiting') {
          await closeWaitingRun(tables, run, await tables.messages.list(chatId))
        }
        return run
      })
      this.#runner.stopSuggesting(chatId)
      if (run?.status !== 'running') return run !== undefined
      if (await this.#runner.cancel(run)) return true
    }
  }

  /** Stops following an answer that nobody can come back for, and cancels it. */
  abandon(caller: Caller, feed: AnswerFeed): void {
    const { chatId, runId } = feed.address
    feed.close()
    this.cancel(caller, chatId, feed.address).catch((err: unknown) => {
      logger().warn({ runId, err }, 'Could not cancel a run whose client has left')
    })
  }

  /** Refuses new messages, and waits for those on their way in. */
  async close(): Promise<void> {
    this.#closed = true
    await Promise.race([
      Promise.allSettled(this.#accepting),
      new Promise((resolve) => setTimeout(resolve, 1000).unref()),
    ])
  }

  async #answer(turn: Turn): Promise<AnswerFeed> {
    const { store, workflows } = this.#options
    const chooseWorkflow = await workflows.chooser(turn.request.workflow)
    const accepted = await store.transaction((tables) =>
      acceptMessage(tables, turn, chooseWorkflow),
    )
    if (accepted.kind === 'answered') return replay(turn.chatId, accepted.answer)
    if (accepted.kind === 'new') this.#runner.start(accepted.run, accepted)
    return this.#runner.follow(accepted.run)
  }

  /** The workflow checks a reply before it is claimed, so a refused one leaves the question open. */
  async #reply(request: Turn): Promise<AnswerFeed> {
    const { store, workflows, limits } = this.#options
    const { run, tree, values, uploadIds } = await this.#loadWaiting(request)
    const replies = matchReplies(run, new ServerMessage(request.message).humanResponse)
    const body = { ...requestOf(run).body, ...request.stored.body }
    const turn = { ...request, stored: { ...request.stored, body } }

    const controller = new AbortController()
    const path = tree.pathTo(tree.place(turn.message, run.answerId).id)
    const chatBody = toChatBody(
      run,
      turn.stored,
      path.map((message) => tree.toUIMessage(message)),
    )
    const { snapshot } = unpackCheckpoint(run.checkpoint ?? '', values) as { snapshot: Snapshot }
    const buildAndCheck = (signal: AbortSignal) =>
      inScope({ runId: run.id, uploadIds, signal }, async () => {
        const workflow = await workflows.build(run.workflow, chatBody, {
          user: turn.caller.user,
          signal,
        })
        for (const [id, reply] of Object.entries(replies))
          await workflow.checkAnswer(snapshot, id, reply)
        return { workflow, controller }
      })
    try {
      const built = await withDeadline(controller, limits.runMs, buildAndCheck, 'The factory')
      const accepted = await store.transaction((tables) =>
        acceptReplies(tables, turn, run, replies),
      )
      this.#runner.start(accepted.run, { ...accepted, built }, values)
      return this.#runner.follow(accepted.run)
    } catch (error) {
      controller.abort(error)
      throw error
    }
  }

  #loadWaiting({ caller, chatId, message }: Turn): Promise<{
    run: RunRecord
    tree: MessageTree
    values: Map<string, string>
    uploadIds: string[]
  }> {
    return this.#options.store.transaction(async ({ chats, runs, messages, uploads }) => {
      const chat = await chats.get(chatId)
      const run = chat && (await runs.unfinishedIn(owned(caller, chat, 'chat').id))
      if (run?.status === 'running') throw runActive()
      const tree = new MessageTree(await messages.list(chatId))
      // A reply that arrives twice must not answer the run's next question.
      if (!run || tree.recognize(message)) throw nothingWaiting()
      return {
        run,
        tree,
        values: await runs.values(run.id),
        uploadIds: await uploads.idsIn(chatId),
      }
    })
  }

  #refuseIfBusy(): void {
    if (this.#closed) throw shuttingDown()
    const { runsPerProcess } = this.#options.limits
    if (this.#runner.activeRuns + this.#accepting.size < runsPerProcess) return
    throw new FlowhostError(
      'server_busy',
      `The server is at its limit of ${runsPerProcess} answers at once. Try again shortly.`,
    )
  }
}

export function shuttingDown(): FlowhostError {
  return new FlowhostError('shutting_down', 'The server is shutting down. Try again shortly.')
}

function messageToAnswer({ messages, message }: ChatRequest): IncomingMessage {
  const last = messages?.at(-1) ?? message
  if (last?.role !== 'user') {
    throw new FlowhostError('invalid_request', 'The last message must have the role "user".')
  }
  const hasContent =
    getMessageTextContent(last).trim() || last.parts.some(({ type }) => type !== 'text')
  if (!hasContent)
    throw new FlowhostError('empty_message', 'The message is empty. Write something.')
  return last
}

/** Streams an answer that has ended from its stored message. */
function replay(chatId: string, { id: answerId, parts, metadata }: MessageRecord): AnswerFeed {
  const runId = String(metadata.runId)
  const start = JSON.stringify({ type: 'start', messageId: answerId, messageMetadata: { runId } })
  const status = answerStatusSchema.catch('completed').parse(metadata.status)
  const ending = { status, error: String(metadata.error) }
  const page = { firstSeq: 1, frames: [start, ...partsToFrames(parts)], ending }
  return new AnswerFeed({ chatId, runId, answerId }, { next: async () => page, close() {} })
}
