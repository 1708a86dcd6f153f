import type { SparseVector } from '../stores/vector-store.ts'
import { passageTerms } from './passage-terms.ts'
import { queryTerms } from './query-terms.ts'

const k1 = 1.5
const b = 0.75

/** The words in a chunk of the default size, without stop words. It stands in for the average. */
const typicalLength = 150

/**
 * A passage's side of BM25. The store supplies the inverse document frequency when it searches,
 * so a stored weight never depends on what else is indexed.
 */
export function passageVector(text: string): SparseVector {
  const { terms, length } = passageTerms(text)
  const totals = new Map<number, { count: number; weight: number }>()
  for (const { text, weight } of terms) {
    const id = termId(text)
    const total = totals.get(id)
    if (total) {
      total.count++
      total.weight += weight
    } else totals.set(id, { count: 1, weight })
  }
  const saturation = k1 * (1 - b + (b * length) / typicalLength)
  return {
    indices: Uint32Array.from(totals.keys()),
    values: Float32Array.from(
      totals.values(),
      ({ count, weight }) => (weight * (k1 + 1)) / (count + saturation),
    ),
  }
}

/** A query's side of BM25. */
export function queryVector(text: string): SparseVector {
  const weights = new Map<number, number>()
  for (const { text: term, weight } of queryTerms(text)) {
    const id = termId(term)
    weights.set(id, (weights.get(id) ?? 0) + weight)
  }
  return { indices: Uint32Array.from(weights.keys()), values: Float32Array.from(weights.values()) }
}

/** FNV-1a, kept off zero, which stores may use for themselves. */
function termId(term: string): number {
  let hash = 0x811c9dc5
  for (let index = 0; index < term.length; index++) {
    hash = Math.imul(hash ^ term.charCodeAt(index), 0x01000193)
  }
  return hash >>> 0 || 1
}
