import { setImmediate } from 'node:timers'
import { FlowhostError } from '../core/error.ts'
import { Attempt } from './attempt.ts'
import { Checkpoints } from './checkpoints.ts'
import type { WorkflowEventData } from './event.ts'
import type { Execution } from './execution.ts'
import type { Snapshot } from './host.ts'
import type { Job } from './run-state.ts'
import { writeSnapshot } from './snapshots/write-snapshot.ts'
import { Standstill } from './standstill.ts'
import { isSliceSpent } from './timers.ts'

export interface FinishedStep {
  step: string
  /** The events that the handler received. */
  input: WorkflowEventData[]
  /** The events that it sent and returned. */
  output: WorkflowEventData[]
}

/** Lets `stepThrough` decide when the next step may start. */
export interface Gate {
  isOpen: boolean
  report(step: FinishedStep): void
}

/**
 * Starts the ready jobs in waves. While any handler runs, the next wave waits for a turn of the
 * event loop: a handler that sends an event and returns is then done before its successor starts,
 * which leaves room for a checkpoint, and one that goes on to wait does not hold its successors up.
 */
export class Scheduler {
  readonly standstill: Standstill
  readonly checkpoints: Checkpoints
  gate?: Gate
  readonly #run: Execution
  #atRest: (() => void)[] = []
  #leftInWave = 0
  #holds = 0
  #pumping = false
  #microtaskDue = false
  #turnDue = false

  constructor(run: Execution, openEnded: boolean) {
    this.#run = run
    this.standstill = new Standstill(run, openEnded)
    this.checkpoints = new Checkpoints(run)
  }

  /** Looks for work soon. */
  wake(): void {
    if (this.#pumping || this.#microtaskDue) return
    const { running, ready } = this.#run.flow
    if (running > 0) {
      // A handler that is at work wakes the scheduler itself, when it ends or comes to wait.
      if (ready.size > 0 || this.standstill.isEveryHandlerBlocked()) this.#pumpNextTurn()
      return
    }
    this.#microtaskDue = true
    void Promise.resolve().then(() => {
      this.#microtaskDue = false
      this.#pump(false)
    })
  }

  noteProgress(): void {
    this.standstill.reset()
    this.#run.clock.start()
    this.wake()
  }

  finish({ step }: Job): void {
    this.#run.apply({ kind: 'finish', step })
    this.checkpoints.noteFinishedStep()
    this.standstill.reset()
    this.#pump(false)
  }

  /** Starts nothing until `work` is done, and fails the run if it rejects. */
  holdUntil(work: PromiseLike<unknown>): void {
    this.#holds++
    work.then(
      () => {
        this.#holds--
        this.#pump(false)
      },
      (error) => this.#run.fail(error),
    )
  }

  /** Calls `action` at the next moment when no handler runs, unless the run ends first. */
  whenAtRest(action: () => void): void {
    if (this.#run.flow.running === 0 && this.#holds === 0) return action()
    this.#atRest.push(action)
    this.wake()
  }

  get isAwaited(): boolean {
    return this.#atRest.length > 0
  }

  readonly takeSnapshot = (): Snapshot => writeSnapshot(this.#run.image(), this.#run.blueprint)

  #pumpNextTurn(): void {
    if (this.#turnDue) return
    this.#turnDue = true
    setImmediate(() => {
      this.#turnDue = false
      this.#pump(true)
    })
  }

  #pump(isNewTurn: boolean): void {
    if (this.#pumping) return
    this.#pumping = true
    try {
      for (let fresh = isNewTurn; !this.#run.ending && this.#holds === 0; fresh = false) {
        if (this.#leftInWave === 0 && !this.#beginWave(fresh)) break
        if (isSliceSpent() && !fresh) return this.#pumpNextTurn()
        this.#leftInWave--
        this.#startJob()
      }
    } catch (error) {
      this.#run.fail(error)
    } finally {
      this.#pumping = false
    }
  }

  #beginWave(isNewTurn: boolean): boolean {
    const run = this.#run
    const { running, ready } = run.flow
    if (running > 0 && !isNewTurn) {
      this.#pumpNextTurn()
      return false
    }
    if (running === 0 && this.isAwaited) for (const action of this.#atRest.splice(0)) action()
    if (ready.size === 0) {
      this.standstill.examine()
      return false
    }
    if (this.gate) return this.#passGate(this.gate)
    if (running === 0 && !this.checkpoints.saveIfDue()) return false
    this.#leftInWave = ready.size
    return true
  }

  /** One job at a time, but a handler that waits on the stream needs others to run. */
  #passGate(gate: Gate): boolean {
    if (!this.standstill.isEveryHandlerBlocked()) return false
    if (gate.isOpen) this.#leftInWave = 1
    else this.#run.clock.stop()
    return gate.isOpen
  }

  #startJob(): void {
    const run = this.#run
    const { maxSteps = Infinity } = run.options
    if (run.flow.started >= maxSteps) {
      const message = `The run reached its limit of ${maxSteps} steps. Look for a loop that never ends, or raise the limit.`
      throw new FlowhostError('step_limit', message)
    }
    const [command] = run.apply({ kind: 'start' })
    if (command?.kind !== 'run') return
    run.clock.start()
    run.path.noteJob(command.job)
    new Attempt(run, command.job).start()
  }
}
