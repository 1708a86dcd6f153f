import { expect, it } from 'vitest'
import { idsOf, passage } from '../../../test/canned-index.ts'
import { promptOf, scriptedLlm } from '../../../test/scripted-llm.ts'
import { estimateTokens } from '../../llm/tokens.ts'
import { LLMRerank } from './llm-rerank.ts'

it('orders by rating, and drops what is irrelevant, unrated or made up', async () => {
  const ratings = [
    [1, 4],
    [2, 0],
    [3, 9],
    [77, 10],
  ].map(([passage, relevance]) => ({ passage, relevance }))
  const { llm } = await scriptedLlm([JSON.stringify({ ratings })])
  const nodes = ['a', 'b', 'c', 'd'].map((id) => passage(id, id))
  const ranked = await new LLMRerank({ llm }).postprocessNodes(nodes, 'Which?')
  expect(ranked.map(({ node, score }) => [node.id_, score])).toEqual([
    ['c', 0.9],
    ['a', 0.4],
  ])
})

it('rates in batches that fit the window', async () => {
  const { llm, prompts } = await scriptedLlm((request) => {
    const numbers = [...promptOf(request).matchAll(/number="(\d+)"/g)].map(([, n]) => Number(n))
    return JSON.stringify({ ratings: numbers.map((n) => ({ passage: n, relevance: n })) })
  }, 2000)
  const nodes = Array.from({ length: 9 }, (_, n) =>
    passage(`p${n + 1}`, 'word '.repeat(n ? 300 : 9000)),
  )
  expect(idsOf(await new LLMRerank({ llm, topN: 2 }).postprocessNodes(nodes, 'Which?'))).toEqual([
    'p9',
    'p8',
  ])
  expect(Math.max(...prompts().map(estimateTokens))).toBeLessThanOrEqual(1500)
})

it('refuses a bad topN and a missing query', async () => {
  const { llm } = await scriptedLlm([])
  expect(() => new LLMRerank({ topN: 0 })).toThrow(/topN/)
  await expect(new LLMRerank({ llm }).postprocessNodes([passage('a', 'A')])).rejects.toThrow(
    /needs the query/,
  )
})
