import { expect, it } from 'vitest'
import { idsOf, passage } from '../../../test/canned-index.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { scriptedModel } from '../../testing/scripted-model.ts'
import { LLMRerank } from './llm-rerank.ts'

it('orders by rating, and drops what is irrelevant, unrated or made up', async () => {
  const ratings = [
    [1, 4],
    [2, 0],
    [3, 9],
    [77, 10],
  ].map(([passage, relevance]) => ({ passage, relevance }))
  const llm = scriptedModel([JSON.stringify({ ratings })])
  const nodes = ['a', 'b', 'c', 'd'].map((id) => passage(id, id))
  const ranked = await new LLMRerank({ llm }).postprocessNodes(nodes, 'Which?')
  expect(ranked.map(({ node, score }) => [node.id_, score])).toEqual([
    ['c', 0.9],
    ['a', 0.4],
  ])
})

it('rates in batches that fit the window', async () => {
  const llm = scriptedModel(
    (request) => {
      const numbers = [...request.prompt.matchAll(/number="(\d+)"/g)].map(([, n]) => Number(n))
      return JSON.stringify({ ratings: numbers.map((n) => ({ passage: n, relevance: n })) })
    },
    { contextWindow: 2000 },
  )
  const nodes = Array.from({ length: 9 }, (_, n) =>
    passage(`p${n + 1}`, 'word '.repeat(n ? 300 : 9000)),
  )
  expect(idsOf(await new LLMRerank({ llm, topN: 2 }).postprocessNodes(nodes, 'Which?'))).toEqual([
    'p9',
    'p8',
  ])
  expect(
    Math.max(...llm.requests.map(({ prompt }) => prompt).map(estimateTokens)),
  ).toBeLessThanOrEqual(1500)
})

it('refuses a bad topN and a missing query', async () => {
  const llm = scriptedModel([])
  expect(() => new LLMRerank({ topN: 0 })).toThrow(/topN/)
  await expect(new LLMRerank({ llm }).postprocessNodes([passage('a', 'A')])).rejects.toThrow(
    /needs the query/,
  )
})
