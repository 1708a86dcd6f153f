import type { Json } from '../../core/json.ts'
import { wakeTopic } from '../../db/wait-table.ts'
import { addressOfToken, isGenuineToken } from '../../workflow/index.ts'
import { notAwaited } from '../../workflow/waiting/external-event.ts'
import type { RunnerOptions } from '../answering/runner.ts'
import { isUnfinished, loadSavedRun, snapshotOf, withWorkflow } from '../answering/saved-run.ts'
import type { Hold } from '../memory-budget.ts'

/** Takes outside events. One that is taken is stored, and reaches its run on any instance. */
export class Deliveries {
  readonly #options: RunnerOptions

  constructor(options: RunnerOptions) {
    this.#options = options
  }

  /** `readPayload` is called only for a token that an unfinished run has made. */
  async take(token: string, readPayload: () => Promise<Json>, hold: Hold): Promise<void> {
    const { store } = this.#options
    const runId = addressOfToken(token)
    const run = /^[\w-]+$/.test(token) ? await store.use(({ runs }) => runs.get(runId)) : undefined
    if (!isUnfinished(run) || !isGenuineToken(token, run.secret)) throw notAwaited()
    const payload = await readPayload()

    const saved = await store.transaction((tables) => loadSavedRun(tables, runId, hold))
    if (!saved) throw notAwaited()
    await withWorkflow(this.#options, saved, ({ workflow }) => {
      // The checkpoint of a run that is working may be from before it began to listen.
      const snapshot = saved.run.status === 'waiting' ? snapshotOf(saved) : undefined
      workflow.checkDelivery(snapshot, token, payload)
    })

    await store.transaction(async ({ runs, waits }) => {
      const isTaken =
        isUnfinished(await runs.lock(runId)) && (await waits.settleEvent(runId, token, { payload }))
      if (!isTaken) throw notAwaited()
      await waits.wakeAt(runId, Date.now())
      await waits.announce()
    })
    store.news.emit(wakeTopic)
  }
}
