import { currentScope } from '../../../core/scope.ts'
import { readNodes, type ReadNodesOptions } from '../../../documents/read-file.ts'
import { toSkip } from '../../../documents/skipped.ts'
import type { Reason } from '../sync/file-cache.ts'

export interface Reading {
  /** What is missing from the nodes. */
  warnings?: Reason[]
  /** Why the file cannot be indexed. Any nodes that were handed over are to be dropped. */
  failure?: Reason
}

/** Reads a file into nodes that a store can take. It rejects only when the scope's signal aborts. */
export async function readForIndex(
  path: string,
  options: Pick<ReadNodesOptions, 'metadata' | 'onProgress' | 'onNode'>,
): Promise<Reading> {
  const { signal } = currentScope()
  const warnings: Reason[] = []
  try {
    await readNodes(path, {
      ...options,
      signal,
      onWarning: (each) => warnings.push(each),
    })
    return warnings.length > 0 ? { warnings } : {}
  } catch (error) {
    signal?.throwIfAborted()
    const { code, message } = toSkip(error)
    return { failure: { code, message } }
  }
}
