import { isFlowhostError } from '../../core/error.ts'
import { logger } from '../../core/log.ts'
import { inScope } from '../../core/scope.ts'
import { projectIndex, type ProjectIndex } from './project-index.ts'
import type { VectorStoreIndex } from './vector-store-index.ts'

/**
 * The app's own index of `data/`, on Qdrant if `QDRANT_URL` is set and otherwise in `storage/`.
 * A server keeps it in sync. Elsewhere, the first call syncs it. Later calls cost nothing.
 */
export async function openIndex(): Promise<VectorStoreIndex> {
  const index = projectIndex()
  if (index.keeper) return index
  // The sync is shared, so the run that happened to start it must not be able to cancel it.
  index.opened ??= inScope({}, () => syncOnce(index)).catch((error: unknown) => {
    index.opened = undefined
    throw error
  })
  await index.opened
  return index
}

async function syncOnce(index: ProjectIndex): Promise<void> {
  try {
    await index.syncData({
      onSkip: (skipped) => logger().warn(skipped, 'A file was skipped'),
      onWarning: (warning) => logger().warn(warning, 'Part of a file was left out'),
    })
  } catch (error) {
    if (!isFlowhostError(error, 'folder_missing')) throw error
    logger().warn(error.message)
  }
}
