import { isFlowhostError } from '../../../core/error.ts'
import { logger } from '../../../core/log.ts'
import type { Chunk } from '../../stores/vector-store.ts'
import { probeModel } from '../revisions/embed.ts'
import { RevisionWriter } from '../revisions/revision-writer.ts'
import { chunksOf, type StoredRevision, storedRevisions } from '../revisions/revisions.ts'
import { refusalOf, type Tally } from './sync-report.ts'
import type { SyncedIndex, SyncState } from './sync-state.ts'

/** One JSON line for each chunk, so that a rebuild that dies halfway loses nothing. */
const setAsideList = 'rebuilding.jsonl'

/** Empties the store. What cannot be read again, such as an inserted document, is set aside. */
export async function clearForRebuild(
  { store, embedModel, state }: SyncedIndex,
  stored: Map<string, StoredRevision[]>,
  isIrreplaceable: (source: string) => Promise<boolean>,
): Promise<void> {
  // A working index is not given up for a model that does not answer.
  if (embedModel) await probeModel(embedModel)

  async function* lines(): AsyncGenerator<string> {
    // An unfinished rebuild's revisions come first, as the store may hold only parts of them.
    const earlier = new Set<string>()
    for await (const chunks of setAsideRevisions(state)) {
      earlier.add(chunks[0].revision)
      yield* linesOf(chunks)
    }
    for (const [source, revisions] of stored) {
      try {
        if (!(await isIrreplaceable(source))) continue
        for (const { id, isComplete } of revisions) {
          if (!isComplete || earlier.has(id)) continue
          for await (const chunk of chunksOf(store, id)) yield JSON.stringify(chunk)
        }
      } catch (error) {
        if (!isFlowhostError(error, 'index_damaged')) throw error
        logger().warn({ source }, 'A document could not be saved from the damaged index')
      }
    }
  }
  await state.write(setAsideList, lines())
  await store.drop()
}

/** Puts back what a rebuild has set aside, with the current model. False if there was nothing. */
export async function restoreSetAside(
  { store, embedModel, state }: SyncedIndex,
  tally: Tally,
): Promise<boolean> {
  const writer = new RevisionWriter(store, embedModel)
  const refused: Chunk[][] = []
  let stored: Map<string, StoredRevision[]> | undefined
  for await (const chunks of setAsideRevisions(state)) {
    stored ??= await storedRevisions(store)
    const { source, revision: id, partition } = chunks[0]
    await writer.write({
      source,
      id,
      partition,
      nodes: chunks.map(({ node }) => node),
      keepsNodeIds: true,
      stored: stored.get(source)?.filter((revision) => revision.id === id),
      onFailed(error) {
        refused.push(chunks)
        tally.skip({ file: source.replace(/^(file|page):/, ''), ...refusalOf(error) })
      },
    })
  }
  await writer.flush()
  // There may be no other copy of these, so each sync tries them again.
  if (refused.length > 0) await state.write(setAsideList, linesOf(refused.flat()))
  else await state.remove(setAsideList)
  return stored !== undefined
}

function linesOf(chunks: Chunk[]): string[] {
  return chunks.map((chunk) => JSON.stringify(chunk))
}

/** Whole revisions only: damage may have cut one short. */
async function* setAsideRevisions(state: SyncState): AsyncGenerator<[Chunk, ...Chunk[]]> {
  let chunks: [Chunk, ...Chunk[]] | undefined
  for await (const line of state.read(setAsideList)) {
    const chunk: Chunk = JSON.parse(line)
    if (chunks && chunk.position > 0) chunks.push(chunk)
    else chunks = [chunk]
    if (chunk.isLast) yield chunks
  }
}
