import type { Execution } from '../execution.ts'
import { earliest, type OpenWait, timedOut } from './open-wait.ts'

/** Timers count only the time that the machine is awake, so the date is read again this often. */
const longestSleepMs = 10 * 60_000

/**
 * A resumed run may find several waits overdue. They fire one at a time, each once the run has
 * dealt with what came before it, so that "give up" does not cut off a payment that came in time.
 * After this long, the rest fire anyway.
 */
const catchUpMs = 1000

/** Ends a run's waits when their time comes. */
export class Alarm {
  readonly #run: Execution
  #resumedAt = -Infinity
  #callOff?: () => void
  /** While it rings, changes are ignored, since it is set afresh afterwards. */
  #status: 'set' | 'stale' | 'ringing' = 'set'

  constructor(run: Execution) {
    this.#run = run
  }

  resume(): void {
    this.#resumedAt = Date.now()
    this.update()
  }

  /** The waits have changed. Many changes in a row cost one pass over them. */
  update(): void {
    if (this.#status !== 'set') return
    this.#status = 'stale'
    void Promise.resolve().then(() => this.#status === 'stale' && this.#set())
  }

  /** The run has nothing to do. Tells whether a wait is due, and is about to give it something. */
  hurry(): boolean {
    const next = earliest(this.#run.flow.waits)
    if (next > Date.now()) return false
    this.#status = 'ringing'
    this.#sleep(0, () => this.#ring(next))
    return true
  }

  #set(): void {
    this.#status = 'set'
    const next = earliest(this.#run.flow.waits)
    if (next === Infinity) return this.#callOff?.()
    const ringAt = next < this.#resumedAt ? this.#resumedAt + catchUpMs : next
    this.#sleep(Math.min(ringAt - Date.now(), longestSleepMs), () => this.#ring(Date.now()))
  }

  #sleep(delayMs: number, action: () => void): void {
    this.#callOff?.()
    this.#callOff = this.#run.after(Math.max(0, delayMs), action)
  }

  #ring(time: number): void {
    const { flow, scheduler } = this.#run
    const due = flow.waits
      .filter(({ dueAt = Infinity }) => dueAt <= time)
      .sort((a, b) => a.dueAt! - b.dueAt!)
    this.#status = 'ringing'
    scheduler.holdUntil(this.#fire(due).then(() => this.#set()))
  }

  async #fire(due: OpenWait[]): Promise<void> {
    const run = this.#run
    for (const wait of due) {
      if (wait.kind === 'event' && !run.ending) await run.mailbox.expire(wait)
      if (run.ending || !run.flow.waits.includes(wait)) continue
      if (!wait.onDue) throw timedOut(wait)
      run.endWait(wait, wait.onDue)
    }
  }
}
