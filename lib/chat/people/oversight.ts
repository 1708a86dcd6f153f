import type { ChatStore } from '../../db/chat-store.ts'
import { dayOf, type UsageTable } from '../../db/usage-table.ts'
import type { ListedRun, UsageRow } from '../../protocol/people.ts'
import { userOf } from '../caller.ts'

const shownDays = 30

/** What admins may know of everyone's work. None of it holds a chat's text. */
export class Oversight {
  readonly #store: ChatStore

  constructor(store: ChatStore) {
    this.#store = store
  }

  /** By default, of the last 30 days. */
  async usage({
    from,
    to = dayOf(Date.now()),
  }: {
    from?: string
    to?: string
  }): Promise<UsageRow[]> {
    const first = from ?? dayOf(Date.parse(to) - (shownDays - 1) * 86_400_000)
    const rows = await this.#store.use(({ usage }) => usage.between(first, to))
    return rows.map(({ day, owner, workflow, model, ...counts }) => ({
      day,
      user: userOf(owner),
      workflow,
      model: model || null,
      ...counts,
    }))
  }

  async failedRuns(page: { offset: number; limit: number }): Promise<ListedRun[]> {
    const runs = await this.#store.use(({ runs }) => runs.list(['failed'], page))
    return runs.map(({ id, owner, origin, waits, stranded, ...run }) => ({
      id,
      user: userOf(owner),
      ...run,
    }))
  }

  totals(): Promise<{
    usage: Awaited<ReturnType<UsageTable['totals']>>
    runs: Record<'running' | 'waiting', number>
  }> {
    return this.#store.use(async ({ usage, runs }) => ({
      usage: await usage.totals(),
      runs: await runs.countUnfinished(),
    }))
  }
}
