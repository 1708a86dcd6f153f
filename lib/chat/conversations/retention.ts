import { logger } from '../../core/log.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import { deleteChat } from './chats.ts'
import { removeUploadedFiles } from './uploads.ts'

const dayMs = 24 * 60 * 60_000
const chatsPerBatch = 100

/** Deletes chats that nobody has written in for `days`, now and from time to time. */
export function startRetention(store: ChatStore, days: number): { stop(): void } {
  const sweep = (): void => {
    deleteUnusedSince(store, Math.floor(Date.now() - days * dayMs)).catch((err: unknown) => {
      logger().error({ err }, 'Could not delete expired chats')
    })
  }
  sweep()
  const timer = setInterval(sweep, Math.max(1000, Math.min(days * dayMs, dayMs) / 24)).unref()
  return { stop: () => clearInterval(timer) }
}

async function deleteUnusedSince(store: ChatStore, time: number): Promise<void> {
  for (let deleted = Infinity; deleted > 0;) {
    const batch = await store.transaction(async (tables) => {
      const ids = await tables.chats.unusedSince(time, chatsPerBatch)
      const uploadIds: string[] = []
      for (const id of ids) uploadIds.push(...(await deleteChat(tables, id)))
      return { count: ids.length, uploadIds }
    })
    await removeUploadedFiles(batch.uploadIds)
    deleted = batch.count
    // SQLite never waits for I/O here, so requests get their turn between batches.
    await new Promise(setImmediate)
  }
  await removeUploadedFiles(await store.use(({ uploads }) => uploads.deleteUnattachedSince(time)))
}
