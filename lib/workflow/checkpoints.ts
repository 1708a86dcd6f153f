import type { Execution } from './execution.ts'
import { peek } from './queue.ts'
import { type Job, waitingJobs } from './run-state.ts'
import type { RewindPoint } from './trace.ts'

/** Decides when a hosted run at rest is saved, and remembers what the last checkpoint holds. */
export class Checkpoints {
  readonly #run: Execution
  #isDue = false
  #last?: { number: number; jobs: Map<Job, number> }

  constructor(run: Execution) {
    this.#run = run
  }

  noteFinishedStep(): void {
    this.#isDue = true
  }

  /** Saves the run if there is a reason to. Tells whether it may go on at once. */
  saveIfDue(): boolean {
    const run = this.#run
    const { host, rewindable } = run.options
    if (!host) return true
    const { ready, started } = run.flow
    const isUnsaved = rewindable && ready.size > 0 && !this.#last?.jobs.has(peek(ready))
    if (!this.#isDue && !isUnsaved) return true

    this.#isDue = false
    if (rewindable) {
      const jobs = new Map(waitingJobs(run.flow).map((job, position) => [job, position]))
      this.#last = { number: started, jobs }
    }
    const saving = host.checkpoint(run.scheduler.takeSnapshot, started)
    if (saving) run.scheduler.holdUntil(saving)
    return !saving && !run.ending
  }

  pointBefore(job: Job): RewindPoint | undefined {
    return this.#last && { checkpoint: this.#last.number, job: this.#last.jobs.get(job) }
  }
}
