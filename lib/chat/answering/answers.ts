import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import type { RunOutline } from '../../db/run-record.ts'
import type { ChatRequest, IncomingMessage } from '../../protocol/chat-request.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { placeIn } from '../../runs/log-reader.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'
import { type Caller, owned } from '../caller.ts'
import { RecentChats } from '../conversations/known-messages.ts'
import { closeWaitingRun } from '../conversations/question-record.ts'
import type { Limits } from '../limits.ts'
import type { Hold } from '../memory-budget.ts'
import type { AnswerFeed } from '../stream/answer-feed.ts'
import { replay } from '../stream/replay.ts'
import { acceptMessage } from './accept.ts'
import { isAnswering, tooManyMessages } from './admission.ts'
import type { Acceptance, Turn } from './turn.ts'
import { continueRun } from './continue-run.ts'
import { acceptLateRetry, acceptRetry } from './retry.ts'
import type { Runner, RunnerOptions } from './runner.ts'

interface AskOptions {
  hold: Hold
  suggest?: boolean
}

/** Asks for answers, follows them and stops them, on behalf of a caller. */
export class Answers {
  readonly #runner: Runner
  readonly #options: RunnerOptions
  readonly #accepting = new Set<Promise<unknown>>()
  readonly #recent: RecentChats
  #closed = false

  constructor(runner: Runner, options: RunnerOptions) {
    this.#runner = runner
    this.#options = options
    this.#recent = new RecentChats(options.limits.bytesInFlight / 8)
  }

  /** Once this resolves, the message is stored and its run will finish or fail with a reason. */
  ask(caller: Caller, request: ChatRequest, options: AskOptions): Promise<AnswerFeed> {
    return this.accepting(() => this.#answer(this.toTurn(caller, request, options)))
  }

  toTurn(caller: Caller, request: ChatRequest, { hold, suggest = false }: AskOptions): Turn {
    const { limits } = this.#options
    const { messages, message: _message, ...body } = request
    const message = messageToAnswer(request)
    if (messages && messages.length > limits.messages) throw tooManyMessages(limits)
    return {
      caller,
      chatId: request.id ?? randomUUID(),
      request,
      message,
      stored: { body, user: caller.user, suggest },
      holder: this.#runner.holder,
      limits,
      hold,
    }
  }

  /** How many more runs this process may take on. */
  get room(): number {
    return this.#options.limits.runsPerProcess - this.#runner.activeRuns - this.#accepting.size
  }

  /** For all work that starts a run. It is refused if the server is full or closing. */
  async accepting<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed) throw shuttingDown()
    if (this.room <= 0) throw serverBusy(this.#options.limits)
    const accepted = work()
    this.#accepting.add(accepted)
    return accepted.finally(() => this.#accepting.delete(accepted))
  }

  /** Takes up a run that failed or was stopped after it had waited. */
  retryRun(caller: Caller, runId: string, hold: Hold): Promise<void> {
    const { store, limits } = this.#options
    const turn = { caller, limits, holder: this.#runner.holder, hold }
    return this.accepting(async () => {
      const accepted = await store.transaction((tables) => acceptLateRetry(tables, runId, turn))
      this.#runner.start(accepted, hold)
    })
  }

  /** Follows the chat's answer in progress, if there is one, from after frame number `after`. */
  async follow(caller: Caller, chatId: string, after = 0): Promise<AnswerFeed | undefined> {
    const unfinished = await this.#options.store.use(async ({ chats, runs }) => {
      // `useChat` asks this of a chat that it has yet to send.
      const chat = await chats.get(chatId)
      return chat ? runs.unfinishedIn(owned(caller, chat, 'chat').id) : []
    })
    const run = inProgress(unfinished)
    return run && this.#runner.follow(run, placeIn(run, after))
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

  /**
   * Stops the chat's answer in progress. If there is none, it ends every wait of the chat, unless
   * `which` says otherwise. Returns whether there was anything to stop.
   */
  async cancel(caller: Caller, chatId: string, which?: 'running' | 'all'): Promise<boolean> {
    const unfinished = await this.#options.store.use(async ({ chats, runs }) =>
      runs.unfinishedIn(owned(caller, await chats.get(chatId), 'chat').id),
    )
    this.#runner.stopSuggesting(chatId)
    const running = which === 'all' ? undefined : inProgress(unfinished)
    const chosen = running ? [running] : which === 'running' ? [] : unfinished
    const outcomes = await Promise.all(chosen.map((run) => this.#stop(run)))
    return outcomes.includes(true)
  }

  /** An admin may stop anyone's run that nobody follows. */
  async cancelRun(caller: Caller & { isAdmin: boolean }, runId: string): Promise<boolean> {
    const run = await this.#options.store.use(({ runs }) => runs.get(runId))
    const isOverseen = caller.isAdmin && run && (run.background || run.origin !== null)
    return this.#stop(isOverseen ? run : owned(caller, run, 'run'))
  }

  /** Stops following an answer that nobody can come back for, and cancels it. */
  abandon(feed: AnswerFeed): void {
    const { chatId, runId: id, answerId } = feed.address
    feed.close()
    this.#runner.stopSuggesting(chatId)
    this.#stop({ id, chatId }, answerId).catch((err: unknown) => {
      logger().warn({ runId: id, err }, 'Could not cancel a run whose client has left')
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
      accepted = await store.transaction((tables) =>
        acceptMessage(tables, turn, choose, this.#recent),
      )
      if (accepted.kind === 'new') accepted.onCommit?.()
    }
    if (accepted.kind === 'answered') return replay(turn.chatId, accepted.answer)
    if (accepted.kind === 'new') this.#runner.start(accepted, turn.hold)
    return this.#runner.follow(accepted.run)
  }

  /** With `answerId`, the run is stopped only while it writes that answer. */
  async #stop(
    { id, chatId }: Pick<RunOutline, 'id' | 'chatId'>,
    answerId?: string,
  ): Promise<boolean> {
    for (;;) {
      const run = await this.#options.store.transaction(async (tables) => {
        // This locks the chat, as everything does that continues a waiting run.
        await tables.chats.get(chatId)
        const run = (await tables.runs.unfinishedIn(chatId)).find((each) => each.id === id)
        if (answerId && (run?.answerId !== answerId || run.status !== 'running')) return undefined
        if (run?.status === 'waiting') await closeWaitingRun(tables, run)
        return run
      })
      if (run?.status !== 'running') return run !== undefined
      if (await this.#runner.cancel(run)) return true
    }
  }
}

/** The answer to the chat's last message goes before any outcome of a wait. */
function inProgress(unfinished: RunOutline[]): RunOutline | undefined {
  return unfinished.find(isAnswering) ?? unfinished.find(({ status }) => status === 'running')
}

function serverBusy({ runsPerProcess }: Limits): FlowhostError {
  const message = `The server is at its limit of ${runsPerProcess} answers at once. Try again shortly.`
  return new FlowhostError('server_busy', message)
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
