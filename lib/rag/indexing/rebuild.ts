import { createWriteStream, existsSync } from 'node:fs'
import { open, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { EmbeddingModel } from '../../llm/types.ts'
import { TextNode } from '../../documents/index.ts'
import type { Chunk, VectorStore } from '../stores/vector-store.ts'
import { embedTexts } from './embed.ts'
import { RevisionWriter } from './revision-writer.ts'
import { chunksOf, storedRevisions } from './revisions.ts'
import type { SourceFolder } from './source-folder.ts'

export interface SyncedIndex {
  store: VectorStore
  embedModel: EmbeddingModel | undefined
  stateFolder: string
}

/** One JSON line for each chunk, so that a rebuild that dies halfway loses nothing. */
const setAsidePath = (stateFolder: string): string =>
  join(/* turbopackIgnore: true */ stateFolder, 'rebuilding.jsonl')

/** Empties the store. What cannot be read again from `folder`, such as uploads, is set aside. */
export async function clearForRebuild(index: SyncedIndex, folder: SourceFolder): Promise<void> {
  const { store, embedModel, stateFolder } = index
  // A working index is not given up for a model that does not answer.
  if (embedModel) await embedTexts(embedModel, ['Is the model there?'])
  const path = setAsidePath(stateFolder)

  async function* lines(): AsyncGenerator<string> {
    // An unfinished rebuild's revisions come first, as the store may hold only parts of them.
    const earlier = new Set<string>()
    for await (const chunks of setAsideRevisions(path)) {
      earlier.add(chunks[0].revision)
      for (const chunk of chunks) yield `${JSON.stringify(chunk)}\n`
    }
    for (const [source, revisions] of await storedRevisions(store)) {
      if (folder.nameOf(source) !== undefined) continue
      for (const { id, isComplete } of revisions) {
        if (!isComplete || earlier.has(id)) continue
        for await (const chunk of chunksOf(store, id)) yield `${JSON.stringify(chunk)}\n`
      }
    }
  }
  await pipeline(lines, createWriteStream(`${path}.new`, { flush: true }))
  await rename(`${path}.new`, path)
  await store.drop()
}

/** Puts back whatever a rebuild has set aside, embedded with the current model. */
export async function restoreSetAside({
  store,
  embedModel,
  stateFolder,
}: SyncedIndex): Promise<void> {
  const path = setAsidePath(stateFolder)
  if (!existsSync(path)) return
  const stored = await storedRevisions(store)
  const writer = new RevisionWriter(store, embedModel)
  for await (const chunks of setAsideRevisions(path)) {
    const { source, revision: id, partition } = chunks[0]
    const nodes = chunks.map(({ node }) => new TextNode(node))
    const own = stored.get(source)?.filter((revision) => revision.id === id)
    await writer.write({ source, id, partition, nodes, keepsNodeIds: true, stored: own })
  }
  await writer.flush()
  await rm(path)
}

async function* setAsideRevisions(path: string): AsyncGenerator<[Chunk, ...Chunk[]]> {
  if (!existsSync(path)) return
  const file = await open(path)
  try {
    let chunks: [Chunk, ...Chunk[]] | undefined
    for await (const line of file.readLines()) {
      const chunk: Chunk = JSON.parse(line)
      if (chunks) chunks.push(chunk)
      else chunks = [chunk]
      if (!chunk.isLast) continue
      yield chunks
      chunks = undefined
    }
  } finally {
    await file.close()
  }
}
