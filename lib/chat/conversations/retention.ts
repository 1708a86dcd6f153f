import { logger } from '../../core/log.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import { deleteChat } from './chats.ts'
import { removeUnusedUploads, removeUploadedFiles } from '../uploads/uploads.ts'

const dayMs = 24 * 60 * 60_000
const chatsPerBatch = 100

export interface Retention {
  /** How long a chat stays after its last message. Unset: for ever. */
  retentionDays?: number
  unusedUploadMs: number
}

/** Deletes expired chats, and uploads that no message uses, now and from time to time. */
export function startRetention(store: ChatStore, retention: Retention): { stop(): Promise<void> } {
  const chatMs = (retention.retentionDays ?? Infinity) * dayMs
  const uploadMs = Math.min(retention.unusedUploadMs, chatMs)
  let isStopped = false
  let sweeping: Promise<void> | undefined

  async function deleteExpired(): Promise<void> {
    const now = Date.now()
    while (chatMs < now && !isStopped && (await deleteBatch(store, Math.floor(now - chatMs)))) {
      // SQLite never waits for I/O here, so requests get their turn between batches.
      await new Promise(setImmediate)
    }
    await removeUnusedUploads(store, Math.floor(now - uploadMs))
  }
  function sweep(): void {
    sweeping ??= deleteExpired()
      .catch((err: unknown) => logger().error({ err }, 'Could not delete what has expired'))
      .finally(() => (sweeping = undefined))
  }

  sweep()
  const timer = setInterval(sweep, Math.max(1000, Math.min(uploadMs, dayMs) / 24)).unref()
  return {
    async stop() {
      isStopped = true
      clearInterval(timer)
      await sweeping
    },
  }
}

/** Returns whether there was any chat that nobody has written in since `time`. */
async function deleteBatch(store: ChatStore, time: number): Promise<boolean> {
  const batch = await store.transaction(async (tables) => {
    const ids = await tables.chats.unusedSince(time, chatsPerBatch)
    const uploadIds: string[] = []
    for (const id of ids) uploadIds.push(...(await deleteChat(tables, id)))
    return { count: ids.length, uploadIds }
  })
  await removeUploadedFiles(batch.uploadIds)
  return batch.count > 0
}
