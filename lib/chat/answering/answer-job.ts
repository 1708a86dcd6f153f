import { FlowhostError, isFlowhostError, messageOf } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { logger, withoutSecrets } from '../../core/log.ts'
import type { MessageContent } from '../../llm/types.ts'
import { isDataPart, type MessagePart } from '../../protocol/message.ts'
import type { HeldRun } from '../../runs/held-run.ts'
import type { AnswerEnding } from '../../db/log-table.ts'
import type { Question, RunOptions } from '../../workflow/host.ts'
import type { WorkflowRun } from '../../workflow/index.ts'
import { AnswerHost, type Pause } from './answer-host.ts'
import { AnswerWriter, startFrame } from '../stream/answer-writer.ts'
import { framesToParts } from '../stream/frames-to-parts.ts'
import type { Limits } from '../limits.ts'
import { extendReport, parseReport, type Report } from './run-report.ts'
import { getMessageTextContent } from '../authoring/server-message.ts'
import { toFrame } from '../stream/write-event.ts'

const reportEveryMs = 1000

export interface AnswerJobOptions {
  limits: Limits
  devMode: boolean
  /** Aborted to stop the factory and the workflow. */
  controller: AbortController
  /** How many of the stored frames still count. */
  keptFrames: number
}

export interface FinishedAnswer extends AnswerEnding {
  parts: MessagePart[]
}

/** Produces one answer of a run, and ends it exactly once: stopped, paused, cancelled or failed. */
export class AnswerJob {
  /** Resolves once the answer is stored, or with nothing if this process lost the run. */
  readonly finished: Promise<FinishedAnswer | undefined>
  readonly #held: HeldRun
  readonly #options: AnswerJobOptions
  readonly #writer: AnswerWriter
  readonly #host: AnswerHost
  readonly #earlier: Report
  readonly #startedAt = Date.now()
  #reportedAt = this.#startedAt
  #run: WorkflowRun<unknown, unknown> | undefined
  #timer: NodeJS.Timeout | undefined
  #finish: ((answer: FinishedAnswer | undefined) => void) | undefined

  constructor(held: HeldRun, options: AnswerJobOptions) {
    const { id: runId, answerId, report } = held.record
    this.finished = new Promise((resolve) => (this.#finish = resolve))
    this.#held = held
    this.#options = options
    this.#earlier = parseReport(report)

    const start = startFrame(answerId, runId)
    const kept = held.storedFrames.slice(0, options.keptFrames)
    this.#writer = new AnswerWriter(options.limits.outputBytes, kept.length > 0 ? kept : [start])
    this.#host = new AnswerHost(held, this.#writer, {
      devMode: options.devMode,
      report: () => this.#reportIfDue(),
      onError: (error) => this.fail(error),
    })
    held.attach({ frames: () => this.#writer.frames(), onLost: (reason) => this.#abandon(reason) })
  }

  /** `launch` calls the factory, and starts or resumes its workflow with the given options. */
  start(launch: (options: RunOptions) => Promise<{ run: WorkflowRun<unknown, unknown> }>): void {
    const { limits, devMode, controller } = this.#options
    if (!this.#finish) return
    this.#timer = setTimeout(() => this.#timeOut(), limits.runMs - this.#earlier.workMs)
    const { signal } = controller
    launch({ signal, host: this.#host, maxSteps: limits.steps, tracePayloads: devMode })
      .then(({ run }) => {
        this.#run = run
        return Promise.race([
          run.result.then((result) => this.#complete(result)),
          this.#host.paused.then((pause) => this.#pause(pause)),
        ])
      })
      .catch((error: unknown) => this.fail(error))
  }

  cancel(): void {
    this.#interrupt({ status: 'cancelled' }, new FlowhostError('cancelled', 'The run was stopped.'))
  }

  fail(err: unknown): void {
    if (!this.#finish) return
    const { id: runId } = this.#held.record
    logger().error({ runId, err }, 'Run failed')
    const shown = isFlowhostError(err) || this.#options.devMode
    const error = shown
      ? withoutSecrets(messageOf(err))
      : `The workflow failed. The server's log has the cause under run ${runId}.`
    this.#interrupt({ status: 'failed', error }, err)
  }

  report(): Report {
    const workMs = Date.now() - this.#startedAt
    return extendReport(this.#earlier, this.#run, { workMs, devMode: this.#options.devMode })
  }

  #complete(stopData: unknown): void {
    if (!this.#finish) return
    if (!this.#writer.hasText) this.#writer.writeLooseText(resultText(stopData))
    this.#settle({ status: 'completed' })
  }

  /** A question is shown by the write that stores it, so one that was seen survives a crash. */
  #pause(pause: Pause): void {
    if (!this.#finish) return
    const shown: Question[] = JSON.parse(this.#held.record.questions ?? '[]')
    this.#writer.endAllText()
    for (const { id, part } of pause.questions) {
      const frame = toFrame(part)
      if (!frame) {
        throw new FlowhostError('invalid_part', `A question's type must start with "data-".`)
      }
      if (!shown.some((question) => question.id === id)) this.#writer.write(frame)
    }
    this.#settle({ status: 'waiting' }, pause)
  }

  #timeOut(): void {
    const seconds = this.#options.limits.runMs / 1000
    const message = `The run passed its time limit of ${seconds} s. Raise limits.runMs to allow more.`
    this.fail(new FlowhostError('timeout', message))
  }

  #interrupt(ending: AnswerEnding, reason: unknown): void {
    if (!this.#finish) return
    this.#host.close()
    this.#options.controller.abort(reason)
    for (const part of framesToParts(this.#writer.frames())) {
      if (!isDataPart(part, 'data-event') || part.id === undefined) continue
      if (!isRecord(part.data) || part.data.status !== 'pending') continue
      this.#writer.writeLast({
        type: part.type,
        id: part.id,
        data: { ...part.data, status: 'error' },
      })
    }
    this.#settle(ending)
  }

  #settle(ending: AnswerEnding, pause?: Pause): void {
    const finish = this.#end()
    this.#writer.endAllText()
    const parts = framesToParts(this.#writer.frames())
    const report = this.report()
    const questions = pause && JSON.stringify(pause.questions)
    const settlement = { ending, parts, report: JSON.stringify(report), questions }
    this.#held.settle(settlement, pause && { snapshot: pause.snapshot, frames: 0 }).then(
      () => {
        const { id: runId, workflow } = this.#held.record
        logger().info({ runId, workflow, ms: report.workMs }, `Run ${ending.status}`)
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

  #end(): ((answer: FinishedAnswer | undefined) => void) | undefined {
    const finish = this.#finish
    this.#finish = undefined
    this.#host.close()
    clearTimeout(this.#timer)
    return finish
  }

  #reportIfDue(): string | null {
    if (Date.now() - this.#reportedAt < reportEveryMs) return null
    this.#reportedAt = Date.now()
    return JSON.stringify(this.report())
  }
}

function resultText(stopData: unknown): string {
  const result = isRecord(stopData) ? stopData.result : stopData
  if (typeof result === 'string') return result
  const isContent = Array.isArray(result) && result.every(isRecord)
  return isContent ? getMessageTextContent(result as MessageContent) : ''
}
