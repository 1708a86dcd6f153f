import { logger } from '../../core/log.ts'
import type { Answers } from '../answering/answers.ts'
import type { Runner, RunnerOptions } from '../answering/runner.ts'
import { announceApprovals, type ApprovalHook } from './announcer.ts'
import { Approvals } from './approvals.ts'
import { BackgroundRuns } from './background-runs.ts'
import { Deliveries } from './deliveries.ts'
import { checkWaitingRuns } from './deploy-check.ts'
import type { CheckedSchedule } from './schedule.ts'
import { Scheduler } from './scheduler.ts'
import { Waker } from './waker.ts'

export interface WaitingOptions {
  schedules: CheckedSchedule[]
  onApproval?: ApprovalHook
}

/** All that starts or continues a run without a message from its user. */
export interface Waiting {
  approvals: Approvals
  backgroundRuns: BackgroundRuns
  deliveries: Deliveries
  scheduler: Scheduler
  close(): Promise<void>
}

export async function startWaiting(
  runner: Runner,
  answers: Answers,
  options: RunnerOptions & WaitingOptions,
): Promise<Waiting> {
  const backgroundRuns = new BackgroundRuns(runner, answers, options)
  const scheduler = new Scheduler(backgroundRuns, options)
  await scheduler.start(options.schedules)
  const waker = new Waker(runner, answers, options)
  const announcer = options.onApproval && announceApprovals(options.store, options.onApproval)
  const closing = new AbortController()
  checkWaitingRuns(options, closing.signal).catch((err: unknown) => {
    if (!closing.signal.aborted) logger().error({ err }, 'Could not check the waiting runs')
  })
  return {
    approvals: new Approvals(runner, answers, options),
    backgroundRuns,
    deliveries: new Deliveries(options),
    scheduler,
    async close() {
      closing.abort()
      await Promise.all([scheduler.close(), waker.close(), announcer?.stop()])
    },
  }
}
