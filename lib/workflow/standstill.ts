import { FlowhostError } from '../core/error.ts'
import type { Execution } from './execution.ts'
import type { Question } from './host.ts'
import { describeQuestion } from './question.ts'
import { describeStall } from './stall-report.ts'

/**
 * A handler that awaits the stream may be racing it against work that the engine cannot see, so
 * it gets this long to show a sign of life.
 */
const graceMs = 2000

/** Decides what becomes of a run that has no job to start: it waits, pauses or has stalled. */
export class Standstill {
  /** The caller has shown that it will answer questions itself. */
  isAttended = false
  readonly #run: Execution
  readonly #openEnded: boolean
  #onWait: ((blocked?: FlowhostError) => void)[] = []
  #callOff?: () => void

  constructor(run: Execution, openEnded: boolean) {
    this.#run = run
    this.#openEnded = openEnded
  }

  get questions(): Question[] {
    return this.#run.flow.questions.map(describeQuestion)
  }

  /**
   * Calls `listener` when the run next waits for something from outside. `blocked` is set if a
   * handler is still running then.
   */
  onWait(listener: (blocked?: FlowhostError) => void): void {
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

    if (run.flow.questions.length > 0) this.#awaitAnswer()
    else if (this.#openEnded) this.#wait()
    else if (handlers.length === 0) run.fail(describeStall(run))
    // A step with a timeout has said how long it is willing to wait.
    else if (handlers.every(({ step }) => !step.timeout)) this.#failSoon(() => describeStall(run))
  }

  #awaitAnswer(): void {
    const run = this.#run
    if (run.options.host) {
      return run.attempts.size > 0 ? this.#failSoon(() => this.#blockedError()) : this.#pause()
    }
    if (run.insideHosted) this.#failSoon(() => (this.isAttended ? undefined : nestedError()))
    this.#wait()
  }

  #wait(): void {
    this.#run.clock.stop()
    const blocked = this.#run.attempts.size > 0 ? this.#blockedError() : undefined
    for (const listener of this.#onWait.splice(0)) listener(blocked)
  }

  #pause(): void {
    const run = this.#run
    for (const { part, response } of run.flow.questions) {
      if (run.blueprint.routesOf(response).length > 0 || run.blueprint.isStop(response)) continue
      const message = `The run cannot pause for the question "${part.type}": no step accepts its response, "${run.blueprint.labelOf(response)}".`
      throw new FlowhostError('not_pausable', message)
    }
    run.options.host?.pause(run.scheduler.takeSnapshot(), this.questions)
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
