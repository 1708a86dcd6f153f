import { batchesOf } from '../batches.ts'
import { conditionOfQuery } from '../condition.ts'
import { candidateCount, fuse } from '../fusion.ts'
import { rarity } from '../rarity.ts'
import type { SparseVector, StoreQuery } from '../vector-store.ts'
import type { Collection } from './collection.ts'
import { oneOf, toExpression, withIds } from './filter.ts'

/** Milvus refuses a larger limit. */
const mostResults = 16_384
const countsAtOnce = 8

type Scores = Map<string, number>

/** Scores by row id, best first. */
export async function rank(collection: Collection, query: StoreQuery): Promise<Scores> {
  const { embedding, partitions } = query
  const condition = conditionOfQuery(query)
  const limit = Math.min(query.limit, mostResults)
  const scope = oneOf('scope', partitions)
  const filter = condition ? `${scope} and ${toExpression(condition)}` : scope
  const keywords = query.keywords && (await withRarity(collection, query.keywords))
  const nearest = async (
    vector: Float32Array | SparseVector | undefined,
    among: string,
    count: number,
  ): Promise<Scores> => {
    const isEmpty = !vector || count === 0 || ('indices' in vector && vector.indices.length === 0)
    return isEmpty ? new Map() : collection.nearest(vector, among, count)
  }
  if (!keywords || !embedding) return nearest(keywords ?? embedding, filter, limit)

  // Both sides nominate candidates, and then each scores those that only the other has named.
  const sides = [keywords, embedding]
  const named = await Promise.all(sides.map((side) => nearest(side, filter, candidateCount(limit))))
  const ids = [...new Set(named.flatMap((scores) => [...scores.keys()]))]
  const [bm25 = [], cosines = []] = await Promise.all(
    named.map(async (scores, side) => {
      const missing = ids.filter((id) => !scores.has(id))
      const further = await nearest(sides[side], withIds(missing), missing.length)
      return ids.map((id) => scores.get(id) ?? further.get(id) ?? 0)
    }),
  )
  const fused = fuse(bm25, cosines).map((score, at) => [ids[at]!, score] as const)
  return new Map(fused.sort((a, b) => b[1] - a[1]).slice(0, limit))
}

/**
 * Applies the inverse document frequency, so that an inner product gives BM25. Milvus's own BM25
 * takes only text, and would analyse and rank it unlike the other stores.
 */
async function withRarity(collection: Collection, query: SparseVector): Promise<SparseVector> {
  if (query.indices.length === 0) return query
  const filters = Array.from(query.indices, (term) => `array_contains(terms, ${term})`)
  const counts: number[] = []
  for (const batch of batchesOf([...filters, ''], countsAtOnce)) {
    counts.push(...(await Promise.all(batch.map((filter) => collection.count(filter)))))
  }
  // Writes may land between the counts.
  const total = Math.max(...counts)
  return { ...query, values: query.values.map((weight, at) => weight * rarity(counts[at]!, total)) }
}
