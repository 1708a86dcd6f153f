import { AsyncLocalStorage } from 'node:async_hooks'
import { context } from '@opentelemetry/api'
import { startAgentEvent } from '../../agent/events.ts'
import { FlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { inScope } from '../../core/scope.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import { RunKeeper } from '../../runs/run-keeper.ts'
import type { RunRecord } from '../../db/run-table.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { Workflow } from '../../workflow/index.ts'
import { AnswerFeed } from '../stream/answer-feed.ts'
import type { Checkpoint } from './answer-host.ts'
import { AnswerJob } from './answer-job.ts'
import type { Limits } from '../limits.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import type { Report } from './run-report.ts'
import { requestOf, toChatBody } from './run-request.ts'
import { startInput } from './start-input.ts'
import { Suggester } from './suggester.ts'
import type { Workflows } from './workflows.ts'

/** A run that brings its server down must not do so for ever. */
const maxRecoveries = 5

export interface RunnerOptions {
  store: ChatStore
  workflows: Workflows
  limits: Limits
  devMode: boolean
}

/** What a run needs from its chat. A workflow comes with the signal that its factory was given. */
export interface RunInput {
  conversation: UIMessage[]
  uploadIds: string[]
  built?: { workflow: Workflow; controller: AbortController }
}

/** Works on this server's runs: new ones, and those that it takes over. */
export class Runner {
  readonly keeper: RunKeeper
  readonly #options: RunnerOptions
  readonly #suggester: Suggester
  /** By answer id. */
  readonly #jobs = new Map<string, AnswerJob>()
  /** A run outlives its request, so it must not see or retain Next's request context. */
  readonly #outsideRequest = AsyncLocalStorage.snapshot()

  constructor(options: RunnerOptions) {
    const { store, limits } = options
    this.#options = options
    this.#suggester = new Suggester(store, limits.suggestionsMs)
    this.keeper = new RunKeeper(store, {
      leaseMs: limits.leaseMs,
      recover: (held) => this.#recover(held),
    })
  }

  get activeRuns(): number {
    return this.#jobs.size
  }

  /** Starts the answer of a run that was just stored in this server's name. */
  start(
    record: RunRecord,
    input: RunInput & { firstSeq: number },
    values = new Map<string, string>(),
  ): void {
    const held = this.keeper.hold({ record, values, log: { firstSeq: input.firstSeq, frames: [] } })
    const controller = input.built?.controller ?? new AbortController()
    const launch = context.bind(context.active(), () =>
      this.#launch(held, this.#execute(held, 0, controller), controller, async () => input),
    )
    this.#outsideRequest(launch)
  }

  follow({ id: runId, chatId, answerId }: RunRecord, after = 0): AnswerFeed {
    const reader = this.keeper.read({ runId, answerId, after })
    return new AnswerFeed({ chatId, runId, answerId }, reader, () => this.#suggester.for(answerId))
  }

  /** Stops a running run, wherever it runs. Returns false if it changed before it could be. */
  async cancel(run: RunRecord): Promise<boolean> {
    let job = this.#jobs.get(run.answerId)
    if (!job) {
      const held = await this.keeper.takeOver(run, { wait: true })
      if (!held) return false
      job = this.#execute(held, Infinity, new AbortController())
    }
    job.cancel()
    return (await job.finished)?.status === 'cancelled'
  }

  stopSuggesting(chatId: string): void {
    this.#suggester.stop(chatId)
  }

  /** The report so far of a run that is running here. */
  report(run: RunRecord): Report | undefined {
    return this.#jobs.get(run.answerId)?.report()
  }

  /** Lets runs finish for a bounded time, and hands the rest over. */
  async close(): Promise<void> {
    this.keeper.stopRecovering()
    const finished = [...this.#jobs.values()].map((job) => job.finished)
    await settlesWithin(this.#options.limits.drainMs, Promise.all(finished))
    this.#suggester.close()
    await this.keeper.handOver()
  }

  #execute(held: HeldRun, keptFrames: number, controller: AbortController): AnswerJob {
    const { limits, devMode } = this.#options
    const { answerId } = held.record
    const job = new AnswerJob(held, { limits, devMode, controller, keptFrames })
    this.#jobs.set(answerId, job)
    void job.finished.then(() => {
      if (this.#jobs.get(answerId) === job) this.#jobs.delete(answerId)
    })
    return job
  }

  #launch(
    held: HeldRun,
    job: AnswerJob,
    { signal }: AbortController,
    load: () => Promise<RunInput>,
  ): void {
    const { record } = held
    job.start(async (options) => {
      const { conversation, uploadIds, built } = await load()
      const request = requestOf(record)
      if (request.suggest) this.#suggester.prepare(record, conversation, job.finished)

      const chat = { id: record.chatId, workflow: record.workflow }
      return inScope({ runId: record.id, chat, uploadIds, signal }, async () => {
        const body = toChatBody(record, request, conversation)
        const { user } = request
        const { workflows } = this.#options
        const workflow =
          built?.workflow ?? (await workflows.build(record.workflow, body, { user, signal }))
        const checkpoint = held.storedCheckpoint() as Checkpoint | undefined
        if (checkpoint && 'snapshot' in checkpoint) {
          const answers = JSON.parse(record.replies ?? '{}')
          return { run: workflow.resume(checkpoint.snapshot, { ...options, answers }) }
        }
        const start = startAgentEvent.with(await startInput(conversation, uploadIds))
        return { run: workflow.run(start, options) }
      })
    })
  }

  #recover(held: HeldRun): void {
    const { id: runId, chatId, parentId } = held.record
    const controller = new AbortController()
    let keptFrames: number
    try {
      keptFrames = framesAtCheckpoint(held)
    } catch (error) {
      return this.#execute(held, Infinity, controller).fail(error)
    }
    logger().info({ runId }, 'Continuing a run from its last checkpoint')
    this.#launch(held, this.#execute(held, keptFrames, controller), controller, () =>
      this.#options.store.use(async ({ messages, uploads }) => {
        const tree = new MessageTree(await messages.list(chatId))
        const conversation = tree.conversationTo(parentId)
        return { conversation, uploadIds: await uploads.idsIn(chatId) }
      }),
    )
  }
}

/** Throws the reason if the run cannot be continued. */
function framesAtCheckpoint(held: HeldRun): number {
  const refuse = (reason: string): FlowhostError =>
    new FlowhostError('not_recoverable', `The server stopped during this answer. ${reason}`)
  if (held.record.recoveries > maxRecoveries) {
    throw refuse(`It was restarted ${maxRecoveries} times without progress, and given up.`)
  }
  const checkpoint = held.storedCheckpoint() as Checkpoint | undefined
  if (checkpoint && 'unrecoverable' in checkpoint) {
    throw refuse(`It could not be continued: ${checkpoint.unrecoverable}`)
  }
  return checkpoint?.frames ?? 0
}
