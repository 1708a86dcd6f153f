import { AsyncLocalStorage } from 'node:async_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { context } from '@opentelemetry/api'
import { startAgentEvent } from '../../agent/events.ts'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import type { Json } from '../../core/json.ts'
import { withLazyField } from '../../core/lazy-field.ts'
import { logger } from '../../core/log.ts'
import { inScope, type Scope, withScope } from '../../core/scope.ts'
import { settlesWithin } from '../../core/settles-within.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { RunOutline, RunRecord } from '../../db/run-record.ts'
import { wakeTopic } from '../../db/wait-table.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import { RunKeeper } from '../../runs/run-keeper.ts'
import type { Workflow } from '../../workflow/index.ts'
import type { Access } from '../access.ts'
import { MessageTree } from '../conversations/message-tree.ts'
import { isQuestion } from '../conversations/questions.ts'
import { resumeFramesIn } from '../conversations/store-answer.ts'
import type { Uploads } from '../uploads/uploads.ts'
import type { Limits } from '../limits.ts'
import type { Hold, MemoryBudget } from '../memory-budget.ts'
import { AnswerFeed } from '../stream/answer-feed.ts'
import { type Accepted, inputFor, type RunInput } from './turn.ts'
import type { Checkpoint } from './answer-host.ts'
import { AnswerJob, type AnswerJobOptions } from './answer-job.ts'
import type { Report } from './run-report.ts'
import { requestOf, toChatBody } from './run-request.ts'
import type { Built } from './saved-run.ts'
import { startInput } from './start-input.ts'
import { Suggester } from './suggester.ts'
import { notingUnread } from './unread-files.ts'
import type { Workflows } from './workflows.ts'

/** A run that brings its server down must not do so for ever. */
const maxRecoveries = 5

export interface RunnerOptions {
  store: ChatStore
  workflows: Workflows
  access: Access
  uploads: Uploads
  limits: Limits
  budget: MemoryBudget
  devMode: boolean
  showReasoning: boolean
  basePath: string
  /** Keeps every checkpoint, so that a step can be run again. */
  rewindable: boolean
  /** Whether anyone could decide on a call in its requester's place. */
  hasApprovers: boolean
}

/** One try at an answer, on this server. */
interface Launch {
  held: HeldRun
  job: AnswerJob
  signal: AbortSignal
  checkpoint?: Checkpoint
  hold: Hold
  workflow?: Workflow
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

  /** This server's name in the store. */
  get holder(): string {
    return this.keeper.lease.instance.id
  }

  get activeRuns(): number {
    return this.#jobs.size
  }

  /** Starts the answer of a run that was just stored in this server's name. */
  start(accepted: Accepted, hold: Hold, built?: Built): void {
    const { run: record, values = new Map(), frames = resumeFramesIn(values), firstSeq } = accepted
    const held = this.keeper.hold({ record, values, log: { firstSeq, frames: [] } })
    const { controller = new AbortController(), workflow } = built ?? {}
    if (built) built.isStarted = true
    const launch = context.bind(context.active(), () => {
      const prepared = this.#prepare(held, controller, frames)
      this.#launch({ ...prepared, hold: hold.retain(), workflow }, async () => accepted)
    })
    this.#outsideRequest(launch)
  }

  follow({ id: runId, chatId, answerId }: RunOutline, after = 0): AnswerFeed {
    const reader = this.keeper.read({ runId, answerId, after })
    return new AnswerFeed({ chatId, runId, answerId }, reader, () => this.#suggester.for(answerId))
  }

  /** Stops a running run, wherever it runs. Returns false if it changed before it could be. */
  async cancel(run: RunOutline): Promise<boolean> {
    let job = this.#jobs.get(run.answerId)
    if (!job) {
      const held = await this.keeper.takeOver(run, { wait: true })
      if (!held) return false
      job = this.#takeAsItIs(held)
    }
    job.cancel()
    return (await job.finished)?.status === 'cancelled'
  }

  /** Passes outside events to a run that is running here. One that has paused finds them stored. */
  deliver({ answerId }: { answerId: string }, deliveries: Record<string, Json>): void {
    this.#jobs.get(answerId)?.deliver(deliveries)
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

  /** Sets up an answer that continues from the run's checkpoint, with as many `frames` as that covers. */
  #prepare(
    held: HeldRun,
    controller: AbortController,
    frames: readonly string[],
  ): Omit<Launch, 'hold'> {
    const checkpoint = held.storedCheckpoint() as Checkpoint | undefined
    const { frames: count = 0, heldBack = [] } =
      checkpoint && 'snapshot' in checkpoint ? checkpoint : {}
    const kept = [...frames.slice(0, count), ...heldBack]
    const job = this.#newJob(held, { controller, checkpoint, frames: kept })
    return { held, job, signal: controller.signal, checkpoint }
  }

  /** For an answer that is only to be ended, with all that it has said. */
  #takeAsItIs(held: HeldRun): AnswerJob {
    let checkpoint: Checkpoint | undefined
    try {
      checkpoint = held.storedCheckpoint() as Checkpoint | undefined
    } catch {
      // A damaged checkpoint must not keep the run from ending.
    }
    const frames = held.answer.frames()
    return this.#newJob(held, { controller: new AbortController(), checkpoint, frames })
  }

  #newJob(
    held: HeldRun,
    start: Pick<AnswerJobOptions, 'controller' | 'checkpoint' | 'frames'>,
  ): AnswerJob {
    const { answerId } = held.record
    const job = new AnswerJob(held, { ...this.#options, ...start })
    this.#jobs.set(answerId, job)
    void job.finished.then((answer) => {
      if (this.#jobs.get(answerId) === job) this.#jobs.delete(answerId)
      if (answer?.waits?.length) this.#options.store.news.emit(wakeTopic)
    })
    return job
  }

  #launch(launch: Launch, load: () => Promise<RunInput>): void {
    const {
      held: { record },
      job,
      signal,
      checkpoint,
      hold,
    } = launch
    const { store, workflows, access, uploads, limits } = this.#options
    void job.finished.then(() => hold.release())
    job.start(async (options) => {
      const input = await load()
      const { conversation, uploadIds, hasOtherBranches } = input
      const request = requestOf(record)
      if (request.suggest && !record.background) {
        this.#suggester.prepare(record, conversation, job.finished)
      }

      const scope: Scope = {
        runId: record.id,
        chat: { id: record.chatId, workflow: record.workflow, hasOtherBranches },
        uploadIds,
        signal,
        mayRead: access.documentsOf(request.user),
        keepFile: (name, bytes) =>
          uploads.addGenerated({ id: record.chatId, owner: record.owner }, name, bytes),
        onRead: job.onRead,
        onModelNews: job.onModelNews,
        amendPrompt: notingUnread(conversation.findLast(isQuestion), input.uploadProblems),
        maxReplyBytes: limits.outputBytes,
        saveSummary: (id, summary) =>
          store.transaction(({ messages }) => messages.saveSummary(record.chatId, id, summary)),
      }
      return inScope(scope, async () => {
        const body = toChatBody(record, request, input)
        const workflow =
          launch.workflow ??
          (await workflows.build(record.workflow, body, { user: request.user, signal }))
        if (checkpoint && 'snapshot' in checkpoint) {
          const answers = JSON.parse(record.replies ?? '{}')
          return { run: workflow.resume(checkpoint.snapshot, { ...options, answers }) }
        }
        const start = await startInput({ ...input, hold })
        // A copy, since workflows add to the array that they are given.
        const given = withLazyField({ userInput: start.userInput }, 'chatHistory', () => [
          ...(start.chatHistory ?? []),
        ])
        return {
          run: withScope({ input: start }, () =>
            workflow.run(startAgentEvent.with(given), options),
          ),
        }
      })
    })
  }

  #recover(held: HeldRun): void {
    const { id: runId } = held.record
    try {
      refuseUnrecoverable(held)
    } catch (error) {
      return this.#takeAsItIs(held).fail(error)
    }
    logger().info({ runId }, 'Continuing a run from its last checkpoint')
    const prepared = this.#prepare(held, new AbortController(), held.answer.frames())
    const hold = this.#options.budget.hold()
    this.#launch({ ...prepared, hold }, () => this.#loadInput(held.record, hold, prepared.signal))
  }

  /** All the runs of a dead server come at once, so each waits until there is memory for it. */
  async #loadInput(run: RunRecord, hold: Hold, signal: AbortSignal): Promise<RunInput> {
    try {
      return await this.#options.store.use(async (tables) => {
        const tree = await MessageTree.open(tables.messages, run.chatId, hold)
        return inputFor(tables, run, tree, await tree.conversationTo(run.parentId))
      })
    } catch (error) {
      if (!isFlowhostError(error, 'server_busy')) throw error
      await sleep(250, undefined, { signal })
      return this.#loadInput(run, hold, signal)
    }
  }
}

function refuseUnrecoverable(held: HeldRun): void {
  const refuse = (reason: string): FlowhostError =>
    new FlowhostError('not_recoverable', `The server stopped during this answer. ${reason}`)
  if (held.record.recoveries > maxRecoveries) {
    throw refuse(`It was restarted ${maxRecoveries} times without progress, and given up.`)
  }
  const checkpoint = held.storedCheckpoint() as Checkpoint | undefined
  if (checkpoint && 'unrecoverable' in checkpoint) {
    throw refuse(`It could not be continued: ${checkpoint.unrecoverable}`)
  }
}
