import { setImmediate } from 'node:timers/promises'
import { conditionOfQuery, matches } from '../condition.ts'
import { candidateCount, fuse } from '../fusion.ts'
import type { SparseVector, StoreQuery } from '../vector-store.ts'
import type { Segment } from './segments.ts'
import { roundQuery } from './vectors.ts'

export interface Ranked {
  seq: number
  score: number
}

/** Up to this many rows, every cosine is exact. */
const mostExactRows = 4096

/** Estimates put this many more rows forward than are wanted, in case rounding swapped some. */
const spareCandidates = 100

const sliceMs = 5

/** Answers a query from memory. A "row" here counts through all the segments. */
export async function rank(segments: readonly Segment[], query: StoreQuery): Promise<Ranked[]> {
  const { keywords, embedding, limit } = query
  const visible = await visibleRows(segments, query)
  const bm25 = keywords && keywordScores(segments, keywords)
  const ranked = (rows: number[], scores: number[]): Ranked[] =>
    rows
      .map((row, index) => ({ row, score: scores[index]! }))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ row, score }) => ({ seq: at(segments, row, ({ seqs }, own) => seqs[own]!), score }))
  if (!embedding) {
    const rows = bm25 ? best(bm25, visible, limit, 0) : []
    return ranked(
      rows,
      rows.map((row) => bm25![row]!),
    )
  }

  const known = new Map<number, number>()
  const cosineOf = (row: number): number => {
    if (!known.has(row))
      known.set(
        row,
        at(segments, row, ({ vectors }, own) => Math.fround(vectors.dot(own, embedding))),
      )
    return known.get(row)!
  }
  const count = bm25 ? candidateCount(limit) : limit
  const nearest = best(await roughCosines(segments, embedding), visible, count + spareCandidates)
    .sort((a, b) => cosineOf(b) - cosineOf(a) || a - b)
    .slice(0, count)
  if (!bm25) return ranked(nearest, nearest.map(cosineOf))

  const rows = [...new Set([...best(bm25, visible, count, 0), ...nearest])]
  return ranked(
    rows,
    fuse(
      rows.map((row) => bm25[row]!),
      rows.map(cosineOf),
    ),
  )
}

async function roughCosines(
  segments: readonly Segment[],
  query: Float32Array,
): Promise<Float32Array> {
  const cosines = new Float32Array(rowCount(segments))
  const rounded = cosines.length > mostExactRows && roundQuery(query)
  let pauseAt = performance.now() + sliceMs
  let offset = 0
  for (const { vectors, seqs } of segments) {
    const part = cosines.subarray(offset, (offset += seqs.length))
    if (rounded) vectors.estimate(rounded, part)
    else for (let row = 0; row < part.length; row++) part[row] = vectors.dot(row, query)
    if (performance.now() < pauseAt) continue
    await setImmediate()
    pauseAt = performance.now() + sliceMs
  }
  return cosines
}

function rowCount(segments: readonly Segment[]): number {
  return segments.reduce((sum, segment) => sum + segment.seqs.length, 0)
}

/** Calls `read` with the segment that holds `row`, and the row's number within it. */
function at<T>(
  segments: readonly Segment[],
  row: number,
  read: (segment: Segment, row: number) => T,
): T {
  let index = 0
  while (row >= segments[index]!.seqs.length) row -= segments[index++]!.seqs.length
  return read(segments[index]!, row)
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
