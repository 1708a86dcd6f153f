import { FlowhostError } from '../core/error.ts'
import { currentScope, type Scope } from '../core/scope.ts'
import { isTracing, type Span } from '../core/span.ts'
import { createController } from './abort-controller.ts'
import type { Attempt } from './attempt.ts'
import type { Blueprint } from './blueprint.ts'
import { currentAttempt } from './context.ts'
import { typeOf, type WorkflowEvent, type WorkflowEventData } from './event.ts'
import { EventLog } from './event-log.ts'
import type { Failure } from './event-stream.ts'
import { PathRecorder } from './graph.ts'
import type { RunHost, RunOptions } from './host.ts'
import { OnceLedger } from './once.ts'
import { readQuestion } from './question.ts'
import { type Command, type Input, reduce } from './reducer.ts'
import type { RunState } from './run-state.ts'
import { Scheduler } from './scheduler.ts'
import { parseWith } from './schema.ts'
import type { RunImage } from './snapshots/format.ts'
import { startRunSpan } from './step-span.ts'
import { createStore, type Store } from './store.ts'
import { startTimer, WorkClock } from './timers.ts'
import { Trace, type TraceSpan } from './trace.ts'
import { Alarm } from './waiting/alarm.ts'
import { Mailbox } from './waiting/mailbox.ts'
import type { NewWait, OpenWait } from './waiting/open-wait.ts'
import { dueTime, readDeadline, type Timing } from './waiting/timing.ts'

export type Ending =
  | { kind: 'stopped'; event: WorkflowEventData }
  | { kind: 'failed'; error: unknown }
  /** Handed over to the host, until a person answers or a wait ends. */
  | { kind: 'paused' }

/** One run in this process: its data, the way of its events, and its end. */
export class Execution {
  readonly blueprint: Blueprint
  readonly options: RunOptions
  readonly log = new EventLog()
  readonly attempts = new Set<Attempt>()
  /** Steps that returned something other than events. */
  readonly strayReturns = new Set<string>()
  readonly scheduler: Scheduler
  readonly store: Store
  readonly once: OnceLedger
  readonly alarm = new Alarm(this)
  readonly mailbox: Mailbox
  readonly trace: Trace
  readonly path: PathRecorder
  readonly clock: WorkClock
  readonly scope: Scope
  readonly signal: AbortSignal
  readonly span?: Span
  /** Whether this run is part of a step of a run that has a host. */
  readonly insideHosted: boolean
  flow: RunState
  state: unknown
  attemptCount = 0
  ending?: Ending
  readonly #image: RunImage
  readonly #controller = createController()
  readonly #onEnd = new Set<(ending: Ending) => void>()

  constructor(blueprint: Blueprint, image: RunImage, options: RunOptions) {
    const caller = currentScope()
    const outer = currentAttempt()?.run
    this.blueprint = blueprint
    this.options = options
    this.#image = image
    this.flow = image.flow
    this.state = image.state
    this.store = createStore(image.store)
    this.once = new OnceLedger(blueprint, image.once, options.host, (error) => this.fail(error))
    this.mailbox = new Mailbox(this, image.mailbox)
    const onSpan = (span: TraceSpan): void => this.#report(span)
    this.trace = new Trace(options.tracePayloads ?? false, onSpan, caller.onSpan)
    this.path = new PathRecorder(blueprint, image.path)
    this.clock = this.#createClock()
    this.signal = this.#controller.signal
    // It has every key that an attempt sets, because V8 is slow to add one to a copy.
    this.scope = { ...caller, signal: this.signal, onSpan: undefined, step: undefined }
    this.insideHosted = outer !== undefined && (outer.insideHosted || !!outer.options.host)
    if (isTracing()) this.span = startRunSpan(this)
    this.scheduler = new Scheduler(this, image.openEnded)
    for (const signal of [caller.signal, options.signal]) if (signal) this.#cancelOn(signal)
  }

  image(): RunImage {
    const { flow, state, ending } = this
    const stop = ending?.kind === 'stopped' ? ending.event : undefined
    const { elapsedMs } = this.clock
    const mailbox = this.mailbox.memory()
    return { ...this.#image, flow, state, mailbox, stop, elapsedMs, path: this.path.path() }
  }

  apply(input: Input): readonly Command[] {
    const { state, commands } = reduce(this.blueprint, this.flow, input)
    if (state.waits !== this.flow.waits) this.alarm.update()
    this.flow = state
    return commands
  }

  /** Returns the type of an event that may be sent, and throws for anything else. */
  check(event: WorkflowEventData): WorkflowEvent {
    const type = typeOf(event)
    const { schema, asks } = type.traits
    if (asks) {
      readQuestion(event.data)
      const { onTimeout } = readDeadline(event.data)
      if (onTimeout) this.check(onTimeout)
    }
    if (schema) {
      parseWith(schema, event.data, 'invalid_event', `The event "${this.blueprint.labelOf(type)}"`)
    }
    return type
  }

  findReceiver(name: string, type: WorkflowEvent): number {
    const { blueprint } = this
    const position = blueprint.positionOf(name)
    const route = blueprint.routesOf(type).find(({ step }) => step === position)
    if (route) return route.step
    const reason =
      position === undefined ? 'there is no such step' : 'it does not accept that event'
    const message = `Cannot send "${blueprint.labelOf(type)}" to the step "${name}": ${reason}.`
    throw new FlowhostError('invalid_event', message)
  }

  /** Whether an event of this type changes what the run does next. */
  steers(type: WorkflowEvent): boolean {
    return (
      this.blueprint.routesOf(type).length > 0 ||
      this.blueprint.isStop(type) ||
      type.traits.asks === true ||
      type.traits.external === true ||
      this.flow.questions.some(({ response }) => response.traits.key === type.traits.key)
    )
  }

  dispatch(
    event: WorkflowEventData,
    type: WorkflowEvent,
    sender?: Attempt,
    to?: number,
    answers?: string,
  ): void {
    if (this.ending) return
    const now = type.traits.asks ? Date.now() : undefined
    const steers = answers !== undefined || this.steers(type)
    const commands = steers ? this.apply({ kind: 'event', event, to, answers, now }) : []
    this.publish(event, type, sender)
    if (commands[0]?.kind === 'stop') this.end({ kind: 'stopped', event }, sender)
  }

  publish(event: WorkflowEventData, type: WorkflowEvent, sender?: Attempt): void {
    if (this.ending) return
    this.path.noteSent(type, sender?.job.step)
    if (this.options.host && !type.traits.asks) {
      const { shownAs } = type.traits
      const shown = shownAs && !this.steers(type) ? type.with(shownAs(event.data)) : event
      this.tellHost((host) => host.onEvent(shown, sender?.id ?? 0))
      if (this.ending) return
    }
    this.scheduler.noteProgress()
    this.log.append(event)
  }

  toTimer(event: WorkflowEventData, timing: Timing): NewWait {
    const dueAt = dueTime(timing, Date.now())
    const type = this.check(event)
    return {
      kind: 'timer',
      label: timing.label ?? this.blueprint.labelOf(type),
      dueAt,
      onDue: event,
    }
  }

  beginWait(wait: NewWait): void {
    if (this.ending) return
    this.apply({ kind: 'wait', wait })
    this.scheduler.noteProgress()
  }

  endWait(wait: OpenWait, event: WorkflowEventData): void {
    if (wait.kind === 'event') this.mailbox.spend(wait.token)
    this.reply(wait.id, event)
  }

  /** Ends the question or the wait with this id by sending `event`. */
  reply(id: string, event: WorkflowEventData): void {
    this.dispatch(event, typeOf(event), undefined, undefined, id)
  }

  tellHost(message: (host: RunHost) => void): void {
    try {
      if (this.options.host && !this.ending) message(this.options.host)
    } catch (error) {
      this.fail(error)
    }
  }

  /** Runs `action` after a delay, unless the run ends first. Returns a function that calls it off. */
  after(delayMs: number, action: () => void): () => void {
    const callOff = (): void => {
      stopTimer()
      this.#onEnd.delete(callOff)
    }
    const stopTimer = startTimer(delayMs, () => {
      callOff()
      action()
    })
    this.onEnd(callOff)
    return callOff
  }

  onEnd(listener: (ending: Ending) => void): void {
    if (this.ending) listener(this.ending)
    else this.#onEnd.add(listener)
  }

  cancel(cause?: unknown): void {
    this.fail(new FlowhostError('cancelled', 'The run was cancelled.', { cause }))
  }

  fail(error: unknown): void {
    this.end({ kind: 'failed', error })
  }

  end(ending: Ending, sender?: Attempt): void {
    if (this.ending) return
    this.ending = ending
    this.clock.stop()
    const failure = ending.kind === 'failed' ? { error: ending.error } : undefined
    if (sender && this.attempts.has(sender)) sender.cutOff()
    // A result may still depend on the signal, as a stream does, so a clean stop leaves it alone.
    if (failure || this.attempts.size > 0) this.#abort(failure)
    this.log.end(failure)
    this.span?.end(failure)
    for (const listener of this.#onEnd) listener(ending)
    this.#onEnd.clear()
  }

  /** Unlike `tellHost`, it goes on after the end, when the steps that were cut off report. */
  #report(span: TraceSpan): void {
    try {
      this.options.host?.onSpan?.(span)
    } catch (error) {
      this.fail(error)
    }
  }

  #abort(failure?: Failure): void {
    const reason = failure ?? {
      error: new FlowhostError('cancelled', 'The run stopped before this step had finished.'),
    }
    for (const attempt of this.attempts) attempt.cutOff(reason)
    this.#controller.abort(reason.error)
  }

  #cancelOn(signal: AbortSignal): void {
    const cancel = (): void => this.cancel(signal.reason)
    if (signal.aborted) return cancel()
    signal.addEventListener('abort', cancel)
    this.onEnd(() => signal.removeEventListener('abort', cancel))
  }

  #createClock(): WorkClock {
    const { elapsedMs } = this.#image
    const limitMs = Math.min(
      this.blueprint.options.timeout ?? Infinity,
      elapsedMs + (this.options.timeout ?? Infinity),
    )
    return new WorkClock(elapsedMs, limitMs, () => {
      const names = new Set([...this.attempts].map(({ step }) => `"${step.name}"`))
      const place = names.size > 0 ? `, in the step ${[...names].join(', ')}` : ''
      const message = `The run timed out after ${Math.round(limitMs)} ms${place}.`
      this.fail(new FlowhostError('run_timeout', message))
    })
  }
}
