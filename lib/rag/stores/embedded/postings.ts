import type { SparseVector } from '../vector-store.ts'

/**
 * An inverted index of one segment, in flat arrays. Term ids are hashes, so their low bits sort
 * them evenly into buckets, and building it takes two passes and no object per term.
 */
export class Postings {
  readonly #mask: number
  readonly #starts: Uint32Array
  /** For each bucket, a bit for each of its terms. It spares most missing terms the search. */
  readonly #signatures: Int32Array
  readonly #terms: Uint32Array
  readonly #rows: Uint16Array
  readonly #weights: Float32Array

  constructor(vectors: readonly SparseVector[]) {
    const total = vectors.reduce((sum, { indices }) => sum + indices.length, 0)
    const mask = (this.#mask = 2 ** Math.ceil(Math.log2(total / 16 + 1)) - 1)
    const starts = (this.#starts = new Uint32Array(mask + 2))
    for (const { indices } of vectors) {
      for (let entry = 0; entry < indices.length; entry++) starts[(indices[entry]! & mask) + 1]!++
    }
    for (let bucket = 0; bucket <= mask; bucket++) starts[bucket + 1]! += starts[bucket]!

    this.#terms = new Uint32Array(total)
    this.#rows = new Uint16Array(total)
    this.#weights = new Float32Array(total)
    const signatures = (this.#signatures = new Int32Array(mask + 1))
    const next = starts.slice()
    vectors.forEach(({ indices, values }, row) => {
      for (let entry = 0; entry < indices.length; entry++) {
        const slot = next[indices[entry]! & mask]!++
        signatures[indices[entry]! & mask]! |= bitOf(indices[entry]!)
        this.#terms[slot] = indices[entry]!
        this.#rows[slot] = row
        this.#weights[slot] = values[entry]!
      }
    })
  }

  /** The number of rows that have `term`. */
  count(term: number): number {
    const bucket = term & this.#mask
    if ((this.#signatures[bucket]! & bitOf(term)) === 0) return 0
    const terms = this.#terms
    let count = 0
    for (let slot = this.#starts[bucket]!, end = this.#starts[bucket + 1]!; slot < end; slot++) {
      if (terms[slot] === term) count++
    }
    return count
  }

  /** Adds each row's weight for `term`, times `factor`, to its score. */
  addScores(term: number, factor: number, scores: Float32Array): void {
    const bucket = term & this.#mask
    const terms = this.#terms
    const rows = this.#rows
    const weights = this.#weights
    for (let slot = this.#starts[bucket]!, end = this.#starts[bucket + 1]!; slot < end; slot++) {
      if (terms[slot] === term) scores[rows[slot]!]! += factor * weights[slot]!
    }
  }
}

/** One of 32, chosen by the high bits, which play no part in choosing the bucket. */
function bitOf(term: number): number {
  return 1 << (term >>> 27)
}
