import { logger } from '../../core/log.ts'
import { Ticker } from '../../core/ticker.ts'
import type { ApprovalRecord } from '../../db/approval-table.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import { wakeTopic } from '../../db/wait-table.ts'
import type { Approval } from '../../protocol/waiting.ts'
import { describeApproval } from './approvals.ts'

/** Told of each call that waits for approvers. One that throws is called again a minute later. */
export type ApprovalHook = (approval: Approval) => unknown

const retryMs = 60_000
const atOnce = 20

/** Calls `hook` at least once for each approval that stays open, on one instance at a time. */
export function announceApprovals(store: ChatStore, hook: ApprovalHook): Ticker {
  async function announce(record: ApprovalRecord): Promise<void> {
    const run = await store.use(({ runs }) => runs.get(record.runId))
    const approval = run && describeApproval(record, run)
    if (approval) await hook(approval)
    await store.use(({ approvals }) => approvals.markAnnounced(record.id))
  }

  const ticker = new Ticker('announce approvals', async () => {
    const now = Date.now()
    const due = await store.use(({ approvals }) =>
      approvals.reserveUnannounced(now, now + retryMs, atOnce),
    )
    for (const record of due) {
      announce(record).catch((err: unknown) => {
        logger().error({ runId: record.runId, err }, 'onApproval failed. It will be called again.')
      })
    }
  })
  store.news.on(wakeTopic, ticker.poke)
  return ticker
}
