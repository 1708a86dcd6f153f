import { FlowhostError, isFlowhostError, messageOf } from '../../core/error.ts'
import { isRecord, type Json } from '../../core/json.ts'
import { logger, withoutSecrets } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { AnswerEnding } from '../../db/log-table.ts'
import type { MessagePart } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import type { RunOptions } from '../../workflow/host.ts'
import type { Snapshot, WorkflowRun } from '../../workflow/index.ts'
import { outlineDigest } from '../../workflow/snapshots/outline.ts'
import { nameQuestions, openQuestionsOf, toAsked } from '../conversations/questions.ts'
import { isSilent, storeAnswer } from '../conversations/store-answer.ts'
import type { Limits } from '../limits.ts'
import { AnswerWriter, startFrame } from '../stream/answer-writer.ts'
import { framesToParts } from '../stream/frames-to-parts.ts'
import { toFrame } from '../stream/write-event.ts'
import { Inbox } from '../waiting/inbox.ts'
import { describeWaits, type PausedRun } from '../waiting/pause.ts'
import { AnswerHost, type Checkpoint, type Pause } from './answer-host.ts'
import { type Report, Reporter } from './run-report.ts'
import { resultJson, resultText } from './stop-data.ts'
import { Transcriber } from './transcriber.ts'

/** After these, going on from the same checkpoint could only fail again. */
const finalCodes = ['workflow_changed', 'invalid_snapshot', 'not_recoverable', 'not_storable']

export interface AnswerJobOptions {
  store: ChatStore
  limits: Limits
  devMode: boolean
  showReasoning: boolean
  basePath: string
  rewindable: boolean
  hasApprovers: boolean
  /** Aborted to stop the factory and the workflow. */
  controller: AbortController
  /** What the answer starts as: the frames of earlier attempts that still count. */
  frames: readonly string[]
  checkpoint?: Checkpoint
}

export interface FinishedAnswer extends AnswerEnding {
  parts: MessagePart[]
}

type Finish = (answer: FinishedAnswer | undefined) => void

/** Produces one answer of a run, and ends it exactly once: stopped, paused, cancelled or failed. */
export class AnswerJob {
  /** Resolves once the answer is stored, or with nothing if this process lost the run. */
  readonly finished: Promise<FinishedAnswer | undefined>
  readonly #held: HeldRun
  readonly #options: AnswerJobOptions
  readonly #writer: AnswerWriter
  readonly #transcriber: Transcriber
  readonly #host: AnswerHost
  readonly #reporter: Reporter
  readonly #inbox: Inbox
  /** How many frames the last checkpoint accounts for. Unset if none can be continued from. */
  #checkpointFrames: number | undefined
  #run: WorkflowRun<unknown, unknown> | undefined
  #errorCode: string | undefined
  #timer: NodeJS.Timeout | undefined
  #finish: Finish | undefined

  constructor(held: HeldRun, options: AnswerJobOptions) {
    const { id: runId, answerId } = held.record
    this.finished = new Promise((resolve) => (this.#finish = resolve))
    this.#held = held
    this.#options = options
    this.#reporter = new Reporter(held, options.devMode)

    const { checkpoint, limits } = options
    const resumption = checkpoint && 'snapshot' in checkpoint ? checkpoint : undefined
    // A reopened run brings frames from its earlier answer, whose first one names that answer.
    const frames = [startFrame(answerId, runId), ...options.frames.slice(1)]
    this.#writer = new AnswerWriter(held.answer, limits.outputBytes, frames)
    this.#transcriber = new Transcriber(resumption?.transcript)
    this.#checkpointFrames = resumption?.frames
    this.#inbox = new Inbox(held, options)
    this.#host = new AnswerHost({
      ...options,
      waits: this.#inbox,
      held,
      writer: this.#writer,
      transcriber: this.#transcriber,
      report: () => JSON.stringify(this.report()),
      onSpan: (span) => this.#reporter.add(span),
      onCheckpoint: (taken) =>
        (this.#checkpointFrames = 'frames' in taken ? taken.frames : undefined),
      onError: (error) => this.fail(error),
    })
    held.flush()
    void held.lost.then((reason) => this.#abandon(reason))
  }

  get onModelNews(): Scope['onModelNews'] {
    return this.#host.onModelNews
  }

  readonly onRead = (path: string): void => void this.#reporter.documents.add(path)

  /** `launch` calls the factory, and starts or resumes its workflow with the given options. */
  start(launch: (options: RunOptions) => Promise<{ run: WorkflowRun<unknown, unknown> }>): void {
    const { limits, devMode, rewindable, controller } = this.#options
    if (!this.#finish) return
    this.#timer = setTimeout(() => this.#timeOut(), limits.runMs - this.#reporter.countedMs)
    const { signal } = controller
    const { deliveries } = this.#inbox
    launch({
      signal,
      host: this.#host,
      maxSteps: limits.steps,
      tracePayloads: devMode,
      rewindable,
      deliveries,
    })
      .then(({ run }) => {
        this.#run = run
        this.#inbox.open(run)
        return Promise.race([
          run.result.then((result) => this.#complete(result)),
          this.#host.paused.then((pause) => this.#pause(pause)),
        ])
      })
      .catch((error: unknown) => this.fail(error))
  }

  deliver(deliveries: Record<string, Json>): void {
    this.#inbox.add(deliveries)
  }

  cancel(): void {
    this.#interrupt({ status: 'cancelled' }, new FlowhostError('cancelled', 'The run was stopped.'))
  }

  fail(err: unknown): void {
    if (!this.#finish) return
    const { id: runId } = this.#held.record
    logger().error({ runId, err }, 'Run failed')
    this.#errorCode = isFlowhostError(err) ? err.code : 'workflow_error'
    const shown = isFlowhostError(err) || this.#options.devMode
    const error = shown
      ? withoutSecrets(messageOf(err))
      : `The workflow failed. The server's log has the cause under run ${runId}.`
    this.#interrupt({ status: 'failed', error }, err)
  }

  report(): Report {
    return this.#reporter.report(this.#options.devMode ? this.#run?.graph() : undefined)
  }

  #complete(stopData: unknown): void {
    if (!this.#finish) return
    if (!this.#writer.hasText) this.#writer.writeLooseText(resultText(stopData))
    const result = this.#held.record.origin === null ? undefined : resultJson(stopData)
    this.#settle(this.#end(), { status: 'completed' }, { result })
  }

  /** A question is shown by the write that stores it, so one that was seen survives a crash. */
  #pause(pause: Pause): void {
    if (!this.#finish) return
    const { record } = this.#held
    const before = openQuestionsOf(record)
    const questions = nameQuestions(pause.questions, before, record.answerId)
    this.#writer.settle()
    for (const question of questions) {
      const frame = toFrame(question.part)
      if (!frame) {
        throw new FlowhostError('invalid_part', `A question's type must start with "data-".`)
      }
      if (question.forOthers && !this.#options.hasApprovers) throw noApprovers()
      if (!before.includes(question)) this.#writer.write(frame)
    }
    const paused = { ...pause, questions, shape: outlineDigest(pause.snapshot) }
    const waits = describeWaits(record.id, paused)
    this.#settle(
      this.#end(),
      { status: 'waiting', questions: questions.map(toAsked), ...(waits.length > 0 && { waits }) },
      { pause: paused },
    )
  }

  #timeOut(): void {
    const seconds = this.#options.limits.runMs / 1000
    const message = `The run passed its time limit of ${seconds} s. Raise limits.runMs to allow more.`
    this.fail(new FlowhostError('timeout', message))
  }

  #interrupt(ending: AnswerEnding, reason: unknown): void {
    const finish = this.#end()
    if (!finish) return
    this.#options.controller.abort(reason)
    for (const part of framesToParts(this.#writer.settle())) {
      if (!isRecord(part.data) || typeof part.id !== 'string') continue
      const { id, data } = part
      if (isPart(part, 'event') && data.status === 'pending') {
        this.#writer.writeLast({ type: part.type, id, data: { ...data, status: 'error' } })
      } else if (isPart(part, 'reasoning') && data.state === 'streaming') {
        this.#writer.writeLast({ type: part.type, id, data: { ...data, state: 'done' } })
      }
    }
    const hasWaited = this.#held.record.questions !== null
    const isFinal = isFlowhostError(reason) && finalCodes.includes(reason.code)
    const resumable = hasWaited && this.#checkpointFrames !== undefined && !isFinal
    // The calls that were just aborted end their spans first.
    setImmediate(() => this.#settle(finish, resumable ? { ...ending, resumable } : ending))
  }

  #settle(
    finish: Finish | undefined,
    ending: AnswerEnding,
    { pause, result }: { pause?: PausedRun & { snapshot: Snapshot }; result?: string } = {},
  ): void {
    const { record } = this.#held
    const frames = this.#writer.settle()
    const parts = framesToParts(frames)
    const work = this.report()
    const { workMs } = work
    const report = JSON.stringify(ending.resumable ? { ...work, forgivenMs: workMs } : work)
    const answer = {
      ending,
      parts,
      report,
      errorCode: this.#errorCode,
      transcript: this.#transcriber.entries,
      result,
      pause,
      resumeFrames: ending.resumable ? frames.slice(0, this.#checkpointFrames) : undefined,
    }
    const usage = {
      owner: record.owner,
      workflow: record.workflow,
      model: this.#reporter.model ?? '',
      questions: Number(record.questions === null),
      answers: Number(!isSilent(record, answer)),
      failures: Number(ending.status === 'failed'),
      workMs: this.#reporter.ownMs,
    }
    const checkpoint = pause && { checkpoint: { snapshot: pause.snapshot, frames: 0 }, report }
    this.#held
      .settle({ ending, usage, store: (tables) => storeAnswer(tables, record, answer) }, checkpoint)
      .then(
        () => {
          const { id: runId, workflow } = record
          logger().info({ runId, workflow, ms: workMs }, `Run ${ending.status}`)
          finish?.({ ...ending, parts })
        },
        () => finish?.(undefined),
      )
  }

  #abandon(reason: FlowhostError): void {
    logger().warn({ runId: this.#held.record.id, err: reason.cause }, 'Stopped work on a run')
    this.#end()?.(undefined)
    this.#options.controller.abort(reason)
  }

  #end(): Finish | undefined {
    const finish = this.#finish
    this.#finish = undefined
    this.#host.close()
    clearTimeout(this.#timer)
    return finish
  }
}

function noApprovers(): FlowhostError {
  const message =
    'This call needs one of its "approvers", but with no "auth" nobody can sign in as one.'
  return new FlowhostError('no_approvers', message)
}
