import { setImmediate as nextTurn } from 'node:timers/promises'
import { logger } from '../../core/log.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { RunRecord } from '../../db/run-record.ts'
import type { RunnerOptions } from '../answering/runner.ts'
import {
  type Factories,
  isStranding,
  loadSavedRun,
  type SavedRun,
  snapshotOf,
  withWorkflow,
} from '../answering/saved-run.ts'

const runsPerPage = 500

export interface Verdict {
  /** Why this code cannot continue the run. */
  problem?: string
  /** The workflow has the very steps and events that saved the run. */
  isUnchanged: boolean
}

/** Runs the factory and no step. Throws if the factory does, since that settles nothing. */
export async function judge(factories: Factories, saved: SavedRun): Promise<Verdict> {
  try {
    return await withWorkflow(factories, saved, ({ workflow }) => {
      const snapshot = snapshotOf(saved)
      return { isUnchanged: snapshot ? workflow.checkSnapshot(snapshot).isUnchanged : false }
    })
  } catch (error) {
    if (isStranding(error)) return { problem: error.message, isUnchanged: false }
    throw error
  }
}

/** The run stays as it is, so that it goes on if the change is taken back. */
export async function markStranded(
  store: ChatStore,
  run: RunRecord,
  problem: string | null,
): Promise<void> {
  if (run.stranded === problem) return
  await store.transaction(async ({ chats, waits }) => {
    await chats.touch(run.chatId)
    await waits.strand(run.id, problem)
    // It may have missed its time meanwhile.
    if (problem === null && run.background) await waits.wakeAt(run.id, Date.now())
  })
  if (problem !== null) logStranded(run, problem)
}

function logStranded({ id: runId, chatId, workflow }: RunRecord, problem: string): void {
  logger().warn({ runId, chatId, workflow }, `A waiting run cannot be continued. ${problem}`)
}

/**
 * Finds the waiting runs that this code cannot continue. Where a workflow has not changed, one of
 * its runs stands for all, so that a restart with many waiting runs costs little.
 */
export async function checkWaitingRuns(options: RunnerOptions, signal: AbortSignal): Promise<void> {
  const unchanged = new Set<string>()
  for (let after = ''; ;) {
    const page = await options.store.use(({ waits }) => waits.page(after, runsPerPage))
    if (page.length === 0) return
    for (const { id, workflow, shape, stranded } of page) {
      if (signal.aborted) return
      const kind = `${shape} ${workflow}`
      if (stranded === null && unchanged.has(kind)) continue
      if ((await checkWaitingRun(options, id, signal)) && shape !== null) unchanged.add(kind)
      await nextTurn()
    }
    after = page.at(-1)!.id
  }
}

/** Tells whether its workflow is unchanged. */
async function checkWaitingRun(
  options: RunnerOptions,
  runId: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { store, budget } = options
  const hold = budget.hold()
  try {
    const saved = await store.transaction((tables) => loadSavedRun(tables, runId, hold))
    if (saved?.run.status !== 'waiting') return false
    const { problem = null, isUnchanged } = await judge(options, saved)
    if (problem !== null && problem === saved.run.stranded) logStranded(saved.run, problem)
    await markStranded(store, saved.run, problem)
    return isUnchanged
  } catch (err) {
    if (!signal.aborted) logger().warn({ runId, err }, 'Could not check a waiting run')
    return false
  } finally {
    hold.release()
  }
}
