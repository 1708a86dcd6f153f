import type { ChatStore } from '../../db/chat-store.ts'
import type { RunKind } from '../../db/run-table.ts'
import type { Profile } from '../../db/session-table.ts'
import { dayOf, type UsageTotal } from '../../db/usage-table.ts'
import type { ListedRun, UsageRow } from '../../protocol/people.ts'
import { userOf } from '../caller.ts'
import { waitsOf } from '../waiting/pause.ts'

const shownDays = 30
const dayMs = 86_400_000

export interface Page {
  offset: number
  limit: number
}

export interface Rows<Row> {
  rows: Row[]
  hasMore: boolean
}

/** How admins are shown the owner of something. */
export function whoIs(
  owner: string,
  profiles: Map<string, Profile>,
): { user: string | null; userName?: string } {
  return { user: userOf(owner), userName: profiles.get(owner)?.name }
}

/** What admins may know of everyone's work. None of it holds a chat's text. */
export class Oversight {
  readonly #store: ChatStore

  constructor(store: ChatStore) {
    this.#store = store
  }

  /** By default, of the last 30 days. */
  usage(days: { from?: string; to?: string }): Promise<UsageRow[]> {
    const { to = dayOf(Date.now()), from = dayOf(Date.parse(to) - (shownDays - 1) * dayMs) } = days
    return this.#store.use(async ({ usage, sessions }) => {
      const rows = await usage.between(from, to)
      const profiles = await sessions.profilesOf(rows.map(({ owner }) => owner))
      return rows.map(({ day, owner, workflow, model, ...counts }) => {
        return { day, ...whoIs(owner, profiles), workflow, model: model || null, ...counts }
      })
    })
  }

  runs(kinds: RunKind[], page: Page): Promise<Rows<ListedRun>> {
    return this.#store.use(async ({ runs, sessions }) => {
      const listed = await runs.list(kinds, page)
      const profiles = await sessions.profilesOf(listed.map(({ owner }) => owner))
      const rows = listed.map((summary) => {
        const { owner, stranded, ...run } = summary
        // A wait's label may hold a chat's text.
        const waits = waitsOf(summary).map(({ kind, dueAt }) => ({ kind, dueAt }))
        return { ...run, ...whoIs(owner, profiles), waits }
      })
      return { rows, hasMore: rows.length === page.limit }
    })
  }

  totals(): Promise<{ usage: UsageTotal[]; runs: Record<'running' | 'waiting', number> }> {
    return this.#store.use(async ({ usage, runs }) => ({
      usage: await usage.totals(),
      runs: await runs.countUnfinished(),
    }))
  }
}
