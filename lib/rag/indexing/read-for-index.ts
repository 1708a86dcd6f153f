import { currentScope } from '../../core/scope.ts'
import type { TextNode } from '../../documents/index.ts'
import { readNodes, type ReadOptions } from '../../documents/read-file.ts'
import { toSkip } from '../../documents/skipped.ts'
import type { Reason } from './file-cache.ts'

export interface Reading {
  nodes: TextNode[]
  /** What is missing from the nodes. */
  warnings?: Reason[]
  /** Why there are no nodes. */
  failure?: Reason
}

/** Reads a file into nodes that a store can take. It rejects only when the scope's signal aborts. */
export async function readForIndex(
  path: string,
  options: Pick<ReadOptions, 'metadata' | 'onProgress'>,
): Promise<Reading> {
  const { signal } = currentScope()
  const warnings: Reason[] = []
  try {
    const nodes = await readNodes(path, {
      ...options,
      signal,
      onWarning: (each) => warnings.push(each),
    })
    // A registered reader may give metadata that JSON cannot hold, such as a BigInt.
    for (const { metadata } of nodes) JSON.stringify(metadata)
    return warnings.length > 0 ? { nodes, warnings } : { nodes }
  } catch (error) {
    signal?.throwIfAborted()
    const { code, message } = toSkip(error)
    return { nodes: [], failure: { code, message } }
  }
}
