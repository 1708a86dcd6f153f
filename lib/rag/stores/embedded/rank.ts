import { setImmediate } from 'node:timers/promises'
import { conditionOfQuery, matches } from '../condition.ts'
import { candidateCount, fuse } from '../fusion.ts'
import type { SparseVector, StoreQuery } from '../vector-store.ts'
import { scan } from './scan.ts'
import type { Segment } from './segments.ts'

export interface Ranked {
  seq: number
  score: number
}

/** Answers a query from memory. A "row" here counts through all the segments. */
export async function rank(segments: readonly Segment[], query: StoreQuery): Promise<Ranked[]> {
  const { keywords, embedding, limit } = query
  const matrices = segments.map((segment) => segment.embeddings)
  const [cosines, visible, bm25] = await Promise.all([
    embedding && scan({ matrices, query: embedding }),
    visibleRows(segments, query),
    keywords && keywordScores(segments, keywords),
  ])

  if (cosines && bm25) {
    const count = candidateCount(limit)
    const rows = [...new Set([...best(bm25, visible, count, 0), ...best(cosines, visible, count)])]
    const fused = fuse(
      rows.map((row) => bm25[row]!),
      rows.map((row) => cosines[row]!),
    )
    return rows
      .map((row, index) => ({ seq: seqOf(segments, row), score: fused[index]! }))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
  }
  const scores = cosines ?? bm25
  if (!scores) return []
  const rows = best(scores, visible, limit, bm25 ? 0 : -Infinity)
  return rows.map((row) => ({ seq: seqOf(segments, row), score: scores[row]! }))
}

function rowCount(segments: readonly Segment[]): number {
  return segments.reduce((sum, segment) => sum + segment.seqs.length, 0)
}

function seqOf(segments: readonly Segment[], row: number): number {
  let index = 0
  while (row >= segments[index]!.seqs.length) row -= segments[index++]!.seqs.length
  return segments[index]!.seqs[row]!
}

async function visibleRows(segments: readonly Segment[], query: StoreQuery): Promise<Uint8Array> {
  const condition = conditionOfQuery(query)
  const partitions = new Set(query.partitions)
  const visible = new Uint8Array(rowCount(segments))
  let offset = 0
  for (const segment of segments) {
    const part = visible.subarray(offset, (offset += segment.seqs.length))
    for (const { name, from, to } of segment.partitions) {
      if (partitions.has(name)) part.fill(1, from, to)
    }
    if (!condition) continue
    segment.fields.forEach((fields, row) => (part[row] &&= Number(matches(condition, fields))))
    // A filter's first use parses the metadata, which adds up over a large store.
    await setImmediate()
  }
  return visible
}

function keywordScores(segments: readonly Segment[], query: SparseVector): Float32Array {
  const total = rowCount(segments)
  const factors = Array.from(query.indices, (term, index) => {
    const count = segments.reduce((sum, { postings }) => sum + postings.count(term), 0)
    return count && query.values[index]! * Math.log(1 + (total - count + 0.5) / (count + 0.5))
  })
  const scores = new Float32Array(total)
  let offset = 0
  for (const { postings, seqs } of segments) {
    const part = scores.subarray(offset, (offset += seqs.length))
    factors.forEach((factor, index) => {
      if (factor) postings.addScores(query.indices[index]!, factor, part)
    })
  }
  return scores
}

/** The visible rows with the highest scores above `floor`, best first, earlier ones on a tie. */
function best(
  scores: Float32Array,
  visible: Uint8Array,
  count: number,
  floor = -Infinity,
): number[] {
  const trimmed = (rows: number[]): number[] =>
    rows.sort((a, b) => scores[b]! - scores[a]!).slice(0, count)
  let rows: number[] = []
  for (let row = 0; row < scores.length; row++) {
    if (scores[row]! <= floor || !visible[row]) continue
    if (rows.push(row) < 2 * count) continue
    rows = trimmed(rows)
    floor = scores[rows[count - 1]!]!
  }
  return trimmed(rows)
}
