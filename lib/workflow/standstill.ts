import { FlowhostError } from '../core/error.ts'
import type { WorkflowEvent } from './event.ts'
import type { Execution } from './execution.ts'
import type { Question, Wait } from './host.ts'
import { describeQuestion } from './question.ts'
import { describeStall } from './stall-report.ts'
import { describeWait, earliest } from './waiting/open-wait.ts'

/**
 * A handler that awaits the stream may be racing it against work that the engine cannot see, so
 * it gets this long to show a sign of life.
 */
const graceMs = 2000

/** How long a question may go unshown while a handler that awaits a timer prevents the pause. */
const patienceMs = 60_000

/** `blocked` is set if a handler is still running. Returns false to hear of the next wait too. */
type WaitListener = (blocked?: FlowhostError) => boolean | void

/** Decides what becomes of a run that has no job to start: it waits, pauses or has stalled. */
export class Standstill {
  /** The caller has shown that it will answer questions itself. */
  isAttended = false
  readonly openEnded: boolean
  readonly #run: Execution
  #onWait: WaitListener[] = []
  #callOff?: () => void

  constructor(run: Execution, openEnded: boolean) {
    this.#run = run
    this.openEnded = openEnded
  }

  get questions(): Question[] {
    return this.#run.flow.questions.map(describeQuestion)
  }

  get waits(): Wait[] {
    return this.#run.flow.waits.map(describeWait)
  }

  /** Calls `listener` when the run next waits for a time or for something from outside. */
  onWait(listener: WaitListener): void {
    this.#onWait.push(listener)
    this.#run.scheduler.wake()
  }

  reset(): void {
    this.#callOff?.()
    this.#callOff = undefined
  }

  isEveryHandlerBlocked(): boolean {
    const { attempts, flow } = this.#run
    // A job that waits for its retry has no attempt.
    if (attempts.size < flow.running) return false
    for (const attempt of attempts) if (!attempt.isBlocked) return false
    return true
  }

  examine(): void {
    if (!this.isEveryHandlerBlocked()) return
    const run = this.#run
    const handlers = [...run.attempts]
    if (handlers.some((attempt) => attempt.endSatisfiedReads())) return

    const { questions, waits } = run.flow
    if (waits.length > 0 && run.alarm.hurry()) return
    if (questions.length > 0 || waits.length > 0) this.#awaitOutside()
    else if (this.openEnded) this.#wait()
    else if (handlers.length === 0) run.fail(describeStall(run))
    // A step with a timeout has said how long it is willing to wait.
    else if (handlers.every(({ step }) => !step.timeout)) this.#failSoon(() => describeStall(run))
  }

  #awaitOutside(): void {
    const run = this.#run
    const { host } = run.options
    const { questions, waits } = run.flow
    if (!host) {
      if (run.insideHosted && questions.length > 0) {
        this.#failSoon(() => (this.isAttended ? undefined : nestedError()))
      }
      return this.#wait()
    }
    if (run.attempts.size > 0) {
      // An answer reaches only a paused run, but a timer or an outside event can free the handler.
      const freeing = waits.filter(({ kind }) => kind !== 'deadline')
      const mayGoOn = questions.length === 0 || earliest(freeing) - Date.now() <= patienceMs
      return mayGoOn ? this.#wait() : this.#failSoon(() => this.#blockedError())
    }
    const staysInMemory = host.waits
      ? earliest(waits) - Date.now() <= (host.waits.stayMs ?? 0)
      : waits.every(({ kind }) => kind === 'timer')
    if (questions.length > 0 || !staysInMemory) this.#pause()
    else if (run.scheduler.checkpoints.saveIfDue()) this.#wait()
  }

  #wait(): void {
    this.#run.clock.stop()
    const blocked = this.#run.attempts.size > 0 ? this.#blockedError() : undefined
    const listeners = this.#onWait.splice(0)
    this.#onWait.push(...listeners.filter((listener) => listener(blocked) === false))
  }

  #pause(): void {
    const run = this.#run
    const { blueprint, flow, options } = run
    const refuse = (reason: string): FlowhostError =>
      new FlowhostError('not_pausable', `The run cannot pause for ${reason}.`)
    const isTaken = (type: WorkflowEvent): boolean =>
      blueprint.routesOf(type).length > 0 || blueprint.isStop(type)
    for (const { part, response } of flow.questions) {
      if (isTaken(response)) continue
      const label = blueprint.labelOf(response)
      throw refuse(`the question "${part.type}": no step accepts its response, "${label}"`)
    }
    for (const wait of flow.waits) {
      if (!options.host?.waits) {
        throw refuse(`"${wait.label}": its host has no \`waits\``)
      }
      if (wait.kind === 'event' && !isTaken(wait.type)) {
        throw refuse(`"${wait.label}": no step accepts it`)
      }
    }
    options.host?.pause(run.scheduler.takeSnapshot(), this.questions, this.waits)
    run.end({ kind: 'paused' })
  }

  #failSoon(explain: () => FlowhostError | undefined): void {
    this.#callOff ??= this.#run.after(graceMs, () => {
      this.#callOff = undefined
      const error = this.isEveryHandlerBlocked() ? explain() : undefined
      if (error) this.#run.fail(error)
    })
  }

  #blockedError(): FlowhostError {
    const [attempt] = this.#run.attempts
    return new FlowhostError(
      'not_pausable',
      `The run cannot pause while the step "${attempt?.step.name}" waits on the stream, since a running handler cannot be saved. Let it return, and accept the answer in another step.`,
    )
  }
}

function nestedError(): FlowhostError {
  return new FlowhostError(
    'not_pausable',
    'A workflow that runs inside a step asked a question, and a running step cannot be paused. Ask in the outer workflow instead.',
  )
}
