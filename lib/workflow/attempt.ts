import { FlowhostError } from '../core/error.ts'
import { inScope } from '../core/scope.ts'
import { createController } from './abort-controller.ts'
import { StepContext } from './context.ts'
import { isEvent, typeOf, type WorkflowEvent, type WorkflowEventData } from './event.ts'
import { LogWindow, type Position } from './event-log.ts'
import type { EventStream, Failure } from './event-stream.ts'
import type { Execution } from './execution.ts'
import type { Job } from './run-state.ts'
import { retryDelay, type Step } from './step.ts'
import { StepSpan } from './step-span.ts'
import { startTimer } from './timers.ts'
import { Listener } from './waiting/listener.ts'
import type { ListenOptions, Timing } from './waiting/timing.ts'

type Collected = Map<WorkflowEventData, WorkflowEventData[] | undefined>

/** One call of a handler. What it sends counts only until it fails or is cut off. */
export class Attempt {
  readonly run: Execution
  readonly job: Job
  readonly step: Step
  readonly id: number
  readonly signal: AbortSignal
  readonly #number: number
  readonly #start?: Position
  readonly #span: StepSpan
  readonly #controller?: AbortController
  #status: 'running' | 'done' | 'void' = 'running'
  /** While a retry is possible, whatever would start steps waits here, lest it be doubled. */
  #held?: (() => void)[]
  /** Shared by all attempts of a job, so that a retry does not collect its event again. */
  #collected?: Collected
  #listener?: Listener
  /** Set once the handler has returned or read the stream, and so is ready for outside events. */
  #isReleased = false
  #context?: StepContext
  #window?: LogWindow
  #stopTimer?: () => void

  constructor(run: Execution, job: Job, previous?: Attempt) {
    this.run = run
    this.job = job
    this.step = run.blueprint.step(job.step)
    this.id = ++run.attemptCount
    this.#number = previous ? previous.#number + 1 : 1
    const { retry, timeout, keepEvents = true } = this.step
    if (keepEvents) this.#start = run.log.mark()
    if (retry) this.#collected = previous ? previous.#collected : new Map()
    if (previous) this.#listener = previous.#listener?.retry()
    if (retry && this.#number < retry.attempts) this.#held = []
    if (retry || timeout) this.#controller = createController()
    this.signal = this.#controller?.signal ?? run.signal
    this.#span = new StepSpan(run, job, this.#number)
  }

  get context(): StepContext {
    return (this.#context ??= new StepContext(this))
  }

  get stream(): EventStream {
    this.#window ??= new LogWindow(this.run.log, this.#start ?? this.run.log.mark(), {
      consuming: true,
      quiet: true,
      onRead: () => this.#release(),
      onWait: () => this.run.scheduler.wake(),
    })
    return this.#window.stream
  }

  /** Whether the handler waits for an event on the stream. */
  get isBlocked(): boolean {
    return this.#window?.isWaiting ?? false
  }

  endSatisfiedReads(): boolean {
    return this.#window?.endSatisfiedReads() ?? false
  }

  start(): void {
    const { run, step, job } = this
    run.attempts.add(this)
    if (step.timeout) this.#stopTimer = startTimer(step.timeout, () => this.#timeOut())
    const scope = { ...run.scope, signal: this.signal, step: this, onSpan: this.#span.addChild }
    let output: unknown
    try {
      output = this.#span.run(() => inScope(scope, () => step.handler(...job.events)))
    } catch (error) {
      return this.#fail(error)
    }
    if (!isThenable(output)) return this.#succeed(output)
    output.then(
      (value) => this.#succeed(value),
      (error) => this.#fail(error),
    )
  }

  send(event: WorkflowEventData, stepName?: string): void {
    if (this.#status === 'void') return
    const type = this.run.check(event)
    const to = stepName === undefined ? undefined : this.run.findReceiver(stepName, type)
    this.#forward(event, type, to)
  }

  show(event: WorkflowEventData): void {
    if (this.#status === 'void') return
    const type = this.run.check(event)
    if (type.traits.asks) return this.#forward(event, type)
    this.#span.noteSent(event)
    this.run.publish(event, type, this)
  }

  schedule(event: WorkflowEventData, timing: Timing): void {
    if (this.#status === 'void') return
    const timer = this.run.toTimer(event, timing)
    this.#span.noteSent(event)
    this.run.path.noteSent(typeOf(event), this.job.step)
    if (this.#held) this.#held.push(() => this.run.beginWait(timer))
    else this.run.beginWait(timer)
  }

  listen(type: WorkflowEvent, options: ListenOptions): string {
    const { run } = this
    if (this.#status === 'void' || run.ending) {
      throw new FlowhostError('cancelled', 'A step that has been cut off cannot listen.')
    }
    const listener = (this.#listener ??= new Listener(run, this.job))
    const url = listener.listen(type, options)
    if (this.#isReleased) listener.open()
    return url
  }

  collect(
    event: WorkflowEventData,
    wanted: readonly WorkflowEvent[],
  ): WorkflowEventData[] | undefined {
    if (this.#status === 'void') return undefined
    if (this.#number > 1 && this.#collected?.has(event)) return this.#collected.get(event)
    const [command] = this.run.apply({ kind: 'collect', step: this.job.step, event, wanted })
    const events = command?.kind === 'collected' ? command.events : undefined
    this.#collected?.set(event, events)
    return events
  }

  /** The run is over while this handler still runs. With no `failure`, it sent the stop event. */
  cutOff(failure?: Failure): void {
    this.#close('void')
    this.#span.end(failure, 'cancelled')
    if (!failure) return
    this.#window?.close(failure)
    this.#controller?.abort(failure.error)
  }

  #forward(event: WorkflowEventData, type: WorkflowEvent, to?: number): void {
    this.#span.noteSent(event)
    if (!this.#held || !this.run.steers(type)) this.run.dispatch(event, type, this, to)
    else this.#held.push(() => this.run.dispatch(event, type, this, to))
  }

  #release(): void {
    const held = this.#held
    this.#held = undefined
    this.#isReleased = true
    if (this.#status === 'void') return
    if (held) for (const action of held) action()
    this.#listener?.open()
  }

  #succeed(output: unknown): void {
    if (this.#status !== 'running') return
    const { run } = this
    const values = output === undefined || output === null ? [] : toList(output)
    const events = values.filter(isEvent)
    if (events.length < values.length) run.strayReturns.add(this.step.name)
    try {
      for (const event of events) run.check(event)
    } catch (error) {
      return this.#fail(error)
    }

    this.#close('done')
    for (const event of events) this.#span.noteSent(event)
    this.#span.end()
    this.#release()
    for (const event of events) run.dispatch(event, typeOf(event), this)
    run.scheduler.finish(this.job)
  }

  #timeOut(): void {
    const { name, timeout } = this.step
    const message = `The step "${name}" timed out after ${timeout} ms.`
    const error = new FlowhostError('step_timeout', message)
    this.#window?.close({ error })
    this.#fail(error)
  }

  #fail(error: unknown): void {
    if (this.#status !== 'running') return
    const { run, job, step } = this
    this.#close('void')
    this.#span.end({ error })
    this.#window?.close()
    this.#controller?.abort(error)
    if (!step.retry || this.#number >= step.retry.attempts) return run.fail(error)
    run.tellHost((host) => host.onRetry(this.id))
    run.after(retryDelay(step.retry, this.#number), () => new Attempt(run, job, this).start())
  }

  #close(status: 'done' | 'void'): void {
    this.#status = status
    this.run.attempts.delete(this)
    this.#stopTimer?.()
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function'
}

function toList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [value]
}
