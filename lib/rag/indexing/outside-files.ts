import { lstat, realpath } from 'node:fs/promises'
import { posix, resolve } from 'node:path'
import type { TextNode } from '../../documents/index.ts'
import type { VectorStore } from '../stores/vector-store.ts'
import { currentGate } from './access.ts'
import { contentOf } from './sync/file-cache.ts'
import { holdsContent } from './sync/file-revision.ts'
import { storedRevisions } from './revisions/revisions.ts'
import { shortId } from './short-id.ts'
import { fileName, fileSource } from './sync/source-folder.ts'

export const outsideFilesRoute = '/api/files/indexed/'

const isOutside = (name: unknown): name is string =>
  typeof name === 'string' && !/^(data|output)\//.test(name)

/** It hides where the folder is, and picks among indexed files without ever becoming a path. */
const keyOf = (name: string): string => shortId('file', name)

/** Links to the files of folders other than `data/` that were ingested. */
export class OutsideFiles {
  constructor(
    private readonly root: string,
    private readonly store: VectorStore,
  ) {}

  /** Gives each node of such a file a `url`, unless its reader has. */
  async link(nodes: readonly TextNode[]): Promise<void> {
    const unlinked = nodes.filter(({ metadata }) => !metadata.url && isOutside(metadata.file_path))
    if (unlinked.length === 0) return
    const nameOf = (node: TextNode): string => String(node.metadata.file_path)
    const stored = await storedRevisions(
      this.store,
      [...new Set(unlinked.map(nameOf))].map(fileSource),
    )
    for (const node of unlinked) {
      const name = nameOf(node)
      if (!stored.has(fileSource(name))) continue
      node.metadata.url = `${outsideFilesRoute}${keyOf(name)}/${encodeURIComponent(posix.basename(name))}`
      node.excludedEmbedMetadataKeys.push('url')
      node.excludedLlmMetadataKeys.push('url')
    }
  }

  /** The real path of the file that a link names. `path` is decoded, and follows the route. */
  async locate(path: string): Promise<string | undefined> {
    for (const [source, stored] of await storedRevisions(this.store)) {
      const name = fileName(source)
      if (!isOutside(name) || path !== `${keyOf(name)}/${posix.basename(name)}`) continue
      const file = resolve(/* turbopackIgnore: true */ this.root, name)
      if (!currentGate().admits(file)) return undefined
      try {
        // A link could have been turned to any file since, so it must still lead to the same bytes.
        const isSafe =
          (await lstat(file)).isFile() || holdsContent(stored, await contentOf(name, file))
        return isSafe ? await realpath(file) : undefined
      } catch {
        return undefined
      }
    }
  }
}
