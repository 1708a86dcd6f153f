import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { Ticker } from '../../core/ticker.ts'
import type { Tables } from '../../db/chat-store.ts'
import type { ListedSchedule } from '../../protocol/waiting.ts'
import type { Acceptance } from '../answering/turn.ts'
import type { RunnerOptions } from '../answering/runner.ts'
import { type Caller, signedIn } from '../caller.ts'
import type { BackgroundRuns } from './background-runs.ts'
import { type CheckedSchedule, nextTime, schedulePrefix } from './schedule.ts'

/** Fires each schedule once for all instances. Times that were missed count as one. */
export class Scheduler {
  readonly #runs: BackgroundRuns
  readonly #options: RunnerOptions
  /** When to look at each again. Only the store knows whether another instance has fired it. */
  readonly #nextLook = new Map<CheckedSchedule, number>()
  #ticker: Ticker | undefined

  constructor(runs: BackgroundRuns, options: RunnerOptions) {
    this.#runs = runs
    this.#options = options
  }

  async start(schedules: CheckedSchedule[]): Promise<void> {
    for (const schedule of schedules) {
      const { name, cron, timezone, workflow, user = null } = schedule
      await this.#options.workflows.chooser(workflow, user).catch((error: Error) => {
        const advice = 'If "access" has a rule for it, give the schedule a "user".'
        const message = `The schedule "${name}" cannot run. ${error.message} ${advice}`
        throw new FlowhostError('invalid_option', message)
      })
      await this.#options.store.use((tables) =>
        tables.schedules.register(name, `${cron} ${timezone}`),
      )
      this.#nextLook.set(schedule, 0)
    }
    if (schedules.length > 0) this.#ticker = new Ticker('fire a schedule', () => this.#look())
  }

  async list(): Promise<ListedSchedule[]> {
    const { store, workflows } = this.#options
    const listed: ListedSchedule[] = []
    for (const schedule of this.#nextLook.keys()) {
      const { name, cron, timezone, user = null } = schedule
      const state = await store.use(({ schedules }) => schedules.get(name))
      const run = await store.use(({ runs }) => runs.get(state?.lastRunId ?? ''))
      const nextAt = nextTime(schedule, state?.countedFrom ?? Date.now())
      listed.push({
        name,
        cron,
        timezone,
        workflow: (await workflows.chooser(schedule.workflow, user))(),
        nextAt: nextAt < Infinity ? nextAt : null,
        lastRun: run ? { id: run.id, status: run.status, createdAt: run.createdAt } : null,
      })
    }
    return listed
  }

  async close(): Promise<void> {
    await this.#ticker?.stop()
  }

  async #look(): Promise<number> {
    for (const [schedule, time] of this.#nextLook) {
      if (time <= Date.now()) this.#nextLook.set(schedule, await this.#fire(schedule))
    }
    return Math.min(...this.#nextLook.values())
  }

  /** Starts its run if it is due, and gives the time of the next look. */
  async #fire(schedule: CheckedSchedule): Promise<number> {
    const { name, workflow, message: text, user } = schedule
    const origin = schedulePrefix + name
    const caller: Caller = user ? signedIn(user) : { owner: origin, user: null }
    const message = { role: 'user' as const, parts: [{ type: 'text', text }] }
    const hold = this.#options.budget.hold()
    let countedFrom = Date.now()

    async function gate(
      { schedules, runs }: Tables,
      accept: () => Promise<Acceptance>,
    ): Promise<Acceptance | undefined> {
      const state = (await schedules.get(name))!
      const isDue = nextTime(schedule, state.countedFrom) <= Date.now()
      countedFrom = isDue ? Date.now() : state.countedFrom
      if (!isDue) return undefined
      const isStillRunning = (await runs.get(state.lastRunId ?? ''))?.status === 'running'
      if (isStillRunning)
        logger().warn({ schedule: name }, 'Skipped: its last run is still running')
      const accepted = isStillRunning ? undefined : await accept()
      const lastRunId = accepted?.kind === 'new' ? accepted.run.id : state.lastRunId
      await schedules.set(name, { countedFrom, lastRunId })
      return accepted
    }

    try {
      await this.#runs.start(caller, { workflow, message }, { origin, hold, gate })
      return nextTime(schedule, countedFrom)
    } catch (err) {
      if (!isFlowhostError(err, 'shutting_down')) {
        logger().error(
          { schedule: name, err },
          'A schedule could not fire. It will be tried again.',
        )
      }
      return Date.now() + 10_000
    } finally {
      hold.release()
    }
  }
}
