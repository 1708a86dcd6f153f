import { expect, it } from 'vitest'
import { Postings } from './postings.ts'

it.each([0, 1, 300])('finds every use of each term among %i rows, and no other', (length) => {
  // Row n has the multiples of n + 2, so terms range from common to rare and missing.
  const ids = Array.from({ length: 400 }, (_, at) => at + 1)
  const termOf = (id: number): number => (id % 2 ? id : 2 ** 32 - id)
  const rows = Array.from({ length }, (_, row) => ids.filter((id) => id % (row + 2) === 0))
  const postings = new Postings(
    rows.map((own) => ({ indices: Uint32Array.from(own, termOf), values: Float32Array.from(own) })),
  )
  for (const id of ids) {
    const scores = new Float32Array(length)
    postings.addScores(termOf(id), 2, scores)
    expect([...scores]).toEqual(rows.map((own) => (own.includes(id) ? 2 * id : 0)))
    expect(postings.count(termOf(id))).toBe(scores.filter(Boolean).length)
  }
})
