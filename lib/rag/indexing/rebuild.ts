import type { EmbeddingModel } from '../../llm/types.ts'
import { TextNode } from '../../documents/index.ts'
import type { Chunk, VectorStore } from '../stores/vector-store.ts'
import { embedTexts } from './embed.ts'
import { RevisionWriter } from './revision-writer.ts'
import { chunksOf, storedRevisions } from './revisions.ts'
import type { SourceFolder } from './source-folder.ts'
import type { SyncState } from './sync-state.ts'

export interface SyncedIndex {
  store: VectorStore
  embedModel: EmbeddingModel | undefined
  state: SyncState
}

/** One JSON line for each chunk, so that a rebuild that dies halfway loses nothing. */
const setAsideList = 'rebuilding.jsonl'

/** Empties the store. What cannot be read again from `folder`, such as uploads, is set aside. */
export async function clearForRebuild(index: SyncedIndex, folder: SourceFolder): Promise<void> {
  const { store, embedModel, state } = index
  // A working index is not given up for a model that does not answer.
  if (embedModel) await embedTexts(embedModel, ['Is the model there?'])

  async function* lines(): AsyncGenerator<string> {
    // An unfinished rebuild's revisions come first, as the store may hold only parts of them.
    const earlier = new Set<string>()
    for await (const chunks of setAsideRevisions(state)) {
      earlier.add(chunks[0].revision)
      for (const chunk of chunks) yield JSON.stringify(chunk)
    }
    for (const [source, revisions] of await storedRevisions(store)) {
      if (folder.nameOf(source) !== undefined) continue
      for (const { id, isComplete } of revisions) {
        if (!isComplete || earlier.has(id)) continue
        for await (const chunk of chunksOf(store, id)) yield JSON.stringify(chunk)
      }
    }
  }
  await state.write(setAsideList, lines())
  await store.drop()
}

/** Puts back whatever a rebuild has set aside, embedded with the current model. */
export async function restoreSetAside({ store, embedModel, state }: SyncedIndex): Promise<void> {
  const writer = new RevisionWriter(store, embedModel)
  for await (const chunks of setAsideRevisions(state)) {
    const { source, revision: id, partition } = chunks[0]
    const nodes = chunks.map(({ node }) => new TextNode(node))
    const own = (await storedRevisions(store, [source]))
      .get(source)
      ?.filter((revision) => revision.id === id)
    await writer.write({ source, id, partition, nodes, keepsNodeIds: true, stored: own })
  }
  await writer.flush()
  await state.remove(setAsideList)
}

async function* setAsideRevisions(state: SyncState): AsyncGenerator<[Chunk, ...Chunk[]]> {
  let chunks: [Chunk, ...Chunk[]] | undefined
  for await (const line of state.read(setAsideList)) {
    const chunk: Chunk = JSON.parse(line)
    if (chunks) chunks.push(chunk)
    else chunks = [chunk]
    if (!chunk.isLast) continue
    yield chunks
    chunks = undefined
  }
}
