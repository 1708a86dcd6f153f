import { FlowhostError } from '../core/error.ts'
import type { TokenUsage } from '../core/span.ts'
import { currentAttempt, type UntypedState, type WorkflowContext } from './context.ts'
import type { WorkflowEventData } from './event.ts'
import { LogWindow, type Position } from './event-log.ts'
import type { EventStream } from './event-stream.ts'
import type { Execution } from './execution.ts'
import { buildGraph, type WorkflowGraph } from './graph.ts'
import type { Question, Snapshot, Wait } from './host.ts'
import { findAnswerable, findQuestion, toResponse } from './question.ts'
import type { Store } from './store.ts'
import type { Totals } from './totals.ts'
import type { TraceSpan } from './trace.ts'
import { splitTiming, type Timing } from './waiting/timing.ts'
import { toToken } from './waiting/token.ts'

/** A run of a workflow. Its functions may be destructured. */
export class WorkflowRun<Result = unknown, State = UntypedState> {
  /** The data of the stop event. Rejects with the error that failed the run. */
  readonly result: Promise<Result>
  readonly #run: Execution
  /** Holding the first position keeps every event in memory, which a hosted run must not. */
  readonly #start?: Position
  #stream?: EventStream

  constructor(run: Execution) {
    this.#run = run
    if (!run.options.host) this.#start = run.log.mark()
    this.result = new Promise((resolve, reject) => {
      run.onEnd((ending) => {
        if (ending.kind === 'stopped') resolve(ending.event.data as Result)
        if (ending.kind === 'failed') reject(ending.error)
      })
    })
    // The caller may follow `events` alone, or nothing at all.
    this.result.catch(() => {})
  }

  /** Every event from the first to the stop event, however late it is read. Throws on failure. */
  get events(): EventStream {
    return this.#openStream(false)
  }

  /** Like `events`, but a read leaves out what earlier reads returned. */
  get stream(): EventStream {
    return (this.#stream ??= this.#openStream(true))
  }

  get state(): State {
    return this.#run.state as State
  }

  get store(): Store {
    return this.#run.store
  }

  get signal(): AbortSignal {
    return this.#run.signal
  }

  /** The latest 1,000 steps, model calls, tool calls and retrievals, in the order they ended. */
  get trace(): TraceSpan[] {
    return this.#run.trace.spans
  }

  /** The tokens reported since the run began or was resumed. */
  get usage(): TokenUsage {
    return { ...this.#run.trace.usage }
  }

  /** Steps, tool calls and usage by model, since the run began or was resumed. */
  get totals(): Totals {
    return structuredClone(this.#run.trace.totals)
  }

  /** The questions that wait for an answer, oldest first. */
  get questions(): Question[] {
    const { standstill } = this.#run.scheduler
    standstill.isAttended = true
    return standstill.questions
  }

  /** The timers, deadlines and outside events that the run waits for, oldest first. */
  get waits(): Wait[] {
    return this.#run.scheduler.standstill.waits
  }

  /** Aborts every step, tool and model call. `result` rejects with the code `cancelled`. */
  readonly cancel = (reason?: unknown): void => this.#run.cancel(reason)

  /** Sends events into the run from outside. Does nothing once it has ended. */
  readonly sendEvent: WorkflowContext['sendEvent'] = (...args: (WorkflowEventData | Timing)[]) => {
    const run = this.#run
    const { events, timing } = splitTiming(args)
    for (const event of events) {
      if (timing) run.beginWait(run.toTimer(event, timing))
      else run.dispatch(event, run.check(event))
    }
  }

  /**
   * Delivers an outside event to the URL that `listenFor` gave, or to its token. Throws
   * `not_awaited`, or `invalid_payload`, which leaves the wait open.
   */
  readonly deliver = (urlOrToken: string, payload: unknown): void =>
    this.#run.mailbox.deliver(toToken(urlOrToken), payload)

  /** The open questions, once nothing can go on without an answer. Empty if the run ends first. */
  readonly waiting = (): Promise<Question[]> =>
    new Promise((resolve) => {
      const { standstill } = this.#run.scheduler
      standstill.onWait(() => {
        const { questions } = this
        return (questions.length > 0 || standstill.openEnded) && resolve(questions)
      })
      this.#run.onEnd(({ kind }) => resolve(kind === 'paused' ? this.questions : []))
    })

  /** The open waits, once no step can go on for now. Empty if the run ends first. */
  readonly idle = (): Promise<Wait[]> =>
    new Promise((resolve) => {
      this.#run.scheduler.standstill.onWait(() => resolve(this.waits))
      this.#run.onEnd(({ kind }) => resolve(kind === 'paused' ? this.waits : []))
    })

  /** Rejects with `invalid_answer`, and leaves the question open, if the answer is refused. */
  readonly answer = async (questionId: string, answer: unknown): Promise<void> => {
    const run = this.#run
    const response = await toResponse(findAnswerable(run.flow, questionId), answer)
    // The run may have ended, or another answer may have won, while this one was checked.
    if (run.ending) throw new FlowhostError('invalid_answer', 'The run has ended.')
    findQuestion(run.flow.questions, questionId)
    run.reply(questionId, response)
  }

  /** The run as JSON for `workflow.resume`, taken at the next moment when no handler runs. */
  readonly snapshot = (): Promise<Snapshot> =>
    new Promise((resolve, reject) => {
      const run = this.#run
      const { scheduler } = run
      const attempt = currentAttempt()
      if (attempt && run.attempts.has(attempt)) {
        throw new FlowhostError('not_pausable', 'A step cannot take a snapshot of its own run.')
      }
      let isPending = true
      const take = (): void => {
        if (!isPending) return
        isPending = false
        try {
          if (run.ending?.kind === 'failed' && run.flow.running > 0) throw run.ending.error
          resolve(scheduler.takeSnapshot())
        } catch (error) {
          reject(error)
        }
      }
      scheduler.whenAtRest(take)
      if (!isPending) return
      scheduler.standstill.onWait((blocked) => blocked && reject(blocked))
      run.onEnd(take)
    })

  /** The workflow's graph, marked with what this run has gone through, across resumes. */
  readonly graph = (): WorkflowGraph => buildGraph(this.#run.blueprint, this.#run.path.path())

  #openStream(consuming: boolean): EventStream {
    const { log } = this.#run
    return new LogWindow(log, this.#start ?? log.mark(), { consuming }).stream
  }
}
