import { setImmediate } from 'node:timers/promises'
import { conditionOfQuery, matches } from '../condition.ts'
import { candidateCount, fuse } from '../fusion.ts'
import { rarity } from '../rarity.ts'
import type { SparseVector, StoreQuery } from '../vector-store.ts'
import type { Segment } from './segments.ts'
import { roundQuery } from './vectors.ts'

export interface Ranked {
  seq: number
  score: number
}

/** Up to this many rows, every cosine is worked out exactly. */
const mostExactRows = 4096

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
  const scoresOf = (rows: number[], scores: Float32Array): number[] =>
    rows.map((row) => scores[row]!)

  if (!embedding) {
    if (!bm25) return []
    const matching = best(bm25, visible, limit, 0)
    return ranked(matching, scoresOf(matching, bm25))
  }

  const count = bm25 ? candidateCount(limit) : limit
  const nearest = await nearestRows(segments, embedding, visible, count)
  const rows = bm25 ? [...new Set([...best(bm25, visible, count, 0), ...nearest])] : nearest
  const cosines = rows.map((row) => cosineAt(segments, row, embedding))
  return ranked(rows, bm25 ? fuse(scoresOf(rows, bm25), cosines) : cosines)
}

/**
 * The visible rows with the highest cosines, best first. A fast pass gives each row a ceiling for
 * its cosine. Only the rows whose ceilings could put them among the best are worked out exactly.
 */
async function nearestRows(
  segments: readonly Segment[],
  query: Float32Array,
  visible: Uint8Array,
  count: number,
): Promise<number[]> {
  const scores = new Float32Array(visible.length).fill(Infinity)
  const rounded = scores.length > mostExactRows && roundQuery(query)
  let toBeat = -Infinity
  if (rounded) {
    await eachSegment(segments, ({ vectors }, from, to) => {
      const isSeen = visible.subarray(from, to).includes(1)
      if (isSeen) vectors.writeCeilings(rounded, scores.subarray(from, to))
    })
    toBeat = best(scores, visible, count).reduce(
      (lowest, row) => Math.min(lowest, cosineAt(segments, row, query)),
      Infinity,
    )
  }
  await eachSegment(segments, ({ vectors }, from, to) => {
    for (let row = from; row < to; row++) {
      const mayWin = scores[row]! >= toBeat && visible[row]
      scores[row] = mayWin ? vectors.dot(row - from, query) : -Infinity
    }
  })
  return best(scores, visible, count)
}

function cosineAt(segments: readonly Segment[], row: number, query: Float32Array): number {
  return at(segments, row, ({ vectors }, own) => Math.fround(vectors.dot(own, query)))
}

/** Visits each segment with the range of its rows, and lets other work through now and then. */
async function eachSegment(
  segments: readonly Segment[],
  visit: (segment: Segment, from: number, to: number) => void,
): Promise<void> {
  const sliceMs = 5
  let pauseAt = performance.now() + sliceMs
  let from = 0
  for (const segment of segments) {
    visit(segment, from, (from += segment.seqs.length))
    if (performance.now() < pauseAt) continue
    await setImmediate()
    pauseAt = performance.now() + sliceMs
  }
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
  await eachSegment(segments, (segment, start, end) => {
    const part = visible.subarray(start, end)
    for (const { name, from, to } of segment.partitions) {
      if (partitions.has(name)) part.fill(1, from, to)
    }
    if (!condition) return
    segment.fields.forEach((fields, row) => (part[row] &&= Number(matches(condition, fields))))
  })
  return visible
}

function keywordScores(segments: readonly Segment[], query: SparseVector): Float32Array {
  const total = rowCount(segments)
  const counts = new Uint32Array(query.indices.length)
  for (const { postings } of segments) {
    for (let index = 0; index < counts.length; index++)
      counts[index]! += postings.count(query.indices[index]!)
  }
  // A query asks for its words' stems in every language, so most of its terms are nowhere.
  const terms = Array.from(counts).flatMap((count, index) =>
    count > 0
      ? { id: query.indices[index]!, factor: query.values[index]! * rarity(count, total) }
      : [],
  )
  const scores = new Float32Array(total)
  let offset = 0
  for (const { postings, seqs } of segments) {
    const part = scores.subarray(offset, (offset += seqs.length))
    for (const { id, factor } of terms) postings.addScores(id, factor, part)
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
