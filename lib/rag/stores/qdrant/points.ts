import type { Schemas } from '@qdrant/js-client-rest'
import { FlowhostError } from '../../../core/error.ts'
import { uuidOf } from '../../../core/uuid-of.ts'
import { conditionOfQuery } from '../condition.ts'
import { filterPayload } from '../filter-payload.ts'
import { candidateCount } from '../fusion.ts'
import type { IndexedChunk, SparseVector, StoreQuery } from '../vector-store.ts'
import { oneOf, toFilter } from './filter.ts'

export const denseName = 'dense'
export const sparseName = 'bm25'

/** On the first and the last chunk of each revision. */
export const endTag = 'end'

/**
 * Every point has this term. A sparse query leaves out points that share no term with it, and
 * fusion needs their keyword score of (next to) zero, or a lone exact match would look average.
 */
const everywhereTerm = 0

/** Qdrant refuses 32 MB. Proxies often refuse less, and a small body is quick to serialise. */
const batchBytes = 4 * 1024 * 1024
const batchPoints = 128
const largestBodyBytes = 31 * 1024 * 1024

/** The points of each upsert, in order. */
export function* pointBatches(
  chunks: readonly IndexedChunk[],
): Generator<Schemas['PointStruct'][]> {
  let points: Schemas['PointStruct'][] = []
  let bytes = 0
  for (const chunk of chunks) {
    const point = JSON.stringify(toPoint(chunk), wellFormed)
    const size = Buffer.byteLength(point)
    if (size > largestBodyBytes) {
      const message = `A chunk of ${chunk.source} is over Qdrant's limit of 32 MB. Shorten its metadata.`
      throw new FlowhostError('chunk_too_large', message)
    }
    if (points.length === batchPoints || (points.length > 0 && bytes + size > batchBytes)) {
      yield points
      points = []
      bytes = 0
    }
    points.push(JSON.parse(point))
    bytes += size
  }
  if (points.length > 0) yield points
}

/** Qdrant's JSON parser refuses half of a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value
}

function toPoint({ keywords, embedding, ...chunk }: IndexedChunk): Schemas['PointStruct'] {
  const { tags, numbers } = filterPayload(chunk.node.metadata)
  if (chunk.position === 0 || chunk.isLast) tags.push(endTag)
  return {
    id: uuidOf(chunk.node.id_),
    vector: {
      [sparseName]: sparse(keywords, 1),
      ...(embedding && { [denseName]: Array.from(embedding) }),
    },
    payload: { ...chunk, tags, numbers },
  }
}

function sparse({ indices, values }: SparseVector, everywhere?: number): Schemas['SparseVector'] {
  if (everywhere === undefined) return { indices: [...indices], values: [...values] }
  return { indices: [everywhereTerm, ...indices], values: [everywhere, ...values] }
}

export function queryBody(query: StoreQuery): Schemas['QueryRequest'] {
  const { keywords, embedding, partitions, limit } = query
  const condition = conditionOfQuery(query)
  const filter = {
    must: [oneOf('partition', partitions), ...(condition ? [toFilter(condition)] : [])],
  }
  const result = { filter, limit, with_payload: ['node'] }
  const byKeywords = keywords && { query: sparse(keywords), using: sparseName }
  const byMeaning = embedding && { query: Array.from(embedding), using: denseName }
  if (!byKeywords || !byMeaning) return { ...byKeywords, ...byMeaning, ...result }

  // Both sides nominate candidates, and then both score all of them.
  const count = candidateCount(limit)
  const nominating = keywords.indices.length > 0 ? [byKeywords, byMeaning] : [byMeaning]
  const candidates = nominating.map((side) => ({ ...side, filter, limit: count }))
  const scoring = [{ ...byKeywords, query: sparse(keywords, 1e-4) }, byMeaning]
  return {
    prefetch: scoring.map((side) => ({ ...side, prefetch: candidates, filter, limit: 2 * count })),
    query: { fusion: 'dbsf' },
    ...result,
  }
}
