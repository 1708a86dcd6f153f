import type { PayloadOf } from 'flowhost'
import { expect, it } from 'vitest'
import { scriptedModel } from '../lib/testing/scripted-model.ts'
import { CannedIndex, passage } from '../test/canned-index.ts'
import { runChat } from '../test/chat-run.ts'
import { fixedRag, fixedRagEvents } from './index.ts'

const tea = passage('tea', 'We like tea.')
const returns = passage('returns', 'Returns take 30 days.')
const rated = (...scores: number[]) =>
  JSON.stringify({ ratings: scores.map((relevance, n) => ({ passage: n + 1, relevance })) })

it('searches in other words until the reranker keeps something', async () => {
  const index = new CannedIndex((query) => (query === 'returns' ? [tea, returns] : [tea]))
  const llm = scriptedModel([
    rated(0),
    'returns',
    rated(0, 9),
    '30 days [citation:returns][citation:tea]',
  ])
  const { text, parts } = await runChat(fixedRag({ llm, index }), 'Can I send it back?')

  expect(index.searches.map(({ query }) => query)).toEqual(['Can I send it back?', 'returns'])
  expect(llm.requests[3]?.prompt).toContain('Question: Can I send it back?')
  expect(text).toBe('30 days [citation:returns]')
  expect(parts('data-sources')).toMatchObject([{ nodes: [{ id: 'returns' }] }])
})

it('gives up after maxSearches, and says so', async () => {
  const index = new CannedIndex([])
  const llm = scriptedModel(['other words'])
  const { text } = await runChat(fixedRag({ llm, index, maxSearches: 2 }), 'Why?')
  expect(index.searches).toHaveLength(2)
  expect(text).toMatch(/found nothing/)
})

it('searches for what a follow-up means', async () => {
  const index = new CannedIndex([returns])
  const llm = scriptedModel(['Can I return boots?', rated(9), 'Yes'])
  const chatHistory = [{ role: 'user' as const, content: 'Can I return a tent?' }]
  await runChat(fixedRag({ llm, index }), { userInput: 'And boots?', chatHistory })
  expect(index.searches[0]?.query).toBe('Can I return boots?')
})

it('lets its rerank step be replaced, and continues from any checkpoint', async () => {
  const llm = scriptedModel(() => 'Thirty days.')
  const { reranked } = fixedRagEvents
  const build = () =>
    fixedRag({ llm, index: new CannedIndex([tea, returns]) }).override(
      'rerank',
      ({ data }: { data: PayloadOf<typeof fixedRagEvents.retrieved> }) =>
        reranked.with({ ...data, nodes: data.nodes.slice(1) }),
    )
  const { snapshots } = await runChat(build(), 'How long?')
  expect(snapshots).toHaveLength(4)
  for (const snapshot of snapshots) {
    const { text, parts } = await runChat(build(), { snapshot })
    expect(text).toBe('Thirty days.')
    expect(parts('data-sources')).toMatchObject([{ nodes: [{ id: 'returns' }] }])
  }
})
