import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import type { ChatRequest, IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'
import { type Caller, owned } from '../caller.ts'
import { closeWaitingRun } from '../conversations/questions.ts'
import type { Hold } from '../memory-budget.ts'
import type { AnswerAddress, AnswerFeed } from '../stream/answer-feed.ts'
import { replay } from '../stream/replay.ts'
import { type Acceptance, acceptMessage, tooManyMessages, type Turn } from './accept.ts'
import { continueRun } from './continue-run.ts'
import { acceptRetry } from './retry.ts'
import type { Runner, RunnerOptions } from './runner.ts'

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
  async ask(
    caller: Caller,
    request: ChatRequest,
    { hold, suggest = false }: { hold: Hold; suggest?: boolean },
  ): Promise<AnswerFeed> {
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
      hold,
    }
    const accepted = this.#answer(turn)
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
        if (run?.status === 'waiting') await closeWaitingRun(tables, run)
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
    await settlesWithin(1000, Promise.allSettled(this.#accepting))
  }

  async #answer(turn: Turn): Promise<AnswerFeed> {
    const { store, workflows } = this.#options
    const isRegenerated = turn.request.trigger === 'regenerate-message'
    let accepted: Acceptance | undefined = isRegenerated
      ? await store.transaction((tables) => acceptRetry(tables, turn))
      : undefined
    if (!accepted) {
      const isReply = new ServerMessage(turn.message).humanResponse.length > 0
      if (isReply) return continueRun(this.#runner, this.#options, turn)
      const choose = await workflows.chooser(turn.request.workflow, turn.caller.user)
      accepted = await store.transaction((tables) => acceptMessage(tables, turn, choose))
    }
    if (accepted.kind === 'answered') return replay(turn.chatId, accepted.answer)
    if (accepted.kind === 'new') this.#runner.start(accepted, turn.hold)
    return this.#runner.follow(accepted.run)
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
