import { expect, it } from 'vitest'
import { ndcg, percentile, recall, reciprocalRank } from './metrics.ts'

const judgements = new Map(Object.entries({ best: 2, good: 1, unseen: 1, wrong: 0 }))
const ranking = ['wrong', 'good', 'unjudged', 'best']

it('discounts linear gains against the ideal order of all judged documents', () => {
  // (1/log2(3) + 2/log2(5)) / (2 + 1/log2(3) + 1/2)
  expect(ndcg(ranking, judgements, 10)).toBeCloseTo(0.4766, 4)
  expect(ndcg(['best', 'good'], judgements, 2)).toBe(1)
})

it('counts only relevant documents above the cut-off', () => {
  expect([2, 4].map((k) => recall(ranking, judgements, k))).toEqual([1 / 3, 2 / 3])
  expect([1, 2].map((k) => reciprocalRank(ranking, judgements, k))).toEqual([0, 1 / 2])
})

it('takes percentiles by nearest rank', () => {
  expect([0.5, 0.95].map((share) => percentile([30, 100, 2, 4], share))).toEqual([4, 100])
})
