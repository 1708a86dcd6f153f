import { describe, expect, it } from 'vitest'
import { CannedIndex, idsOf, passage } from '../../../test/canned-index.ts'
import { promptOf, scriptedLlm } from '../../../test/scripted-llm.ts'
import type { LLM } from '../../llm/index.ts'
import { QueryEngineTool } from './query-tool.ts'
import { RouterQueryEngine, RouterRetriever } from './router.ts'
import { SubQuestionQueryEngine } from './sub-question-engine.ts'

function sources(llm?: LLM) {
  const tents = new CannedIndex([
    passage('t1', 'Tents cost 300.', {}, 90),
    passage('t2', 'Tents are green.', {}, 80),
  ])
  const boots = new CannedIndex([passage('b1', 'Boots cost 100.', {}, 0.5)])
  const queryEngineTools = [
    { queryEngine: tents.asQueryEngine({ llm }), description: 'About tents' },
    new QueryEngineTool({
      queryEngine: boots.asQueryEngine({ llm }),
      metadata: { description: 'About boots' },
    }),
  ]
  return { tents, boots, queryEngineTools }
}

/** Plans as told, answers each part from its passage, and then combines. */
function planning(plan: object) {
  return scriptedLlm((request, index) => {
    const prompt = promptOf(request)
    if (index === 0) return JSON.stringify(plan)
    if (prompt.includes('Tents cost')) return 'Price 300 [citation:t1]'
    if (prompt.includes('Boots cost')) return 'Price 100 [citation:b1]'
    return 'Total 400 [citation:t1][citation:b1][citation:x]'
  })
}

describe('a router', () => {
  it('asks only the source that the model chose, after correcting a wrong number', async () => {
    const { llm, prompts } = await scriptedLlm(['{"sources":[3]}', '{"sources":[2,1]}', '100'])
    const { tents, queryEngineTools } = sources(llm)
    const answer = await RouterQueryEngine.fromDefaults({ llm, queryEngineTools }).query('Boots?')
    expect(prompts()[0]).toContain('1. About tents\n2. About boots')
    expect([answer.response, idsOf(answer.sourceNodes), tents.searches]).toEqual([
      '100',
      ['b1'],
      [],
    ])
  })

  it('combines the answers of several sources', async () => {
    const { llm } = await planning({ sources: [1, 2] })
    const answer = await new RouterQueryEngine({ llm, useMulti: true, ...sources(llm) }).query(
      'Both?',
    )
    expect(answer.response).toBe('Total 400 [citation:t1][citation:b1]')
    expect(idsOf(answer.sourceNodes)).toEqual(['t1', 't2', 'b1'])
  })

  it('interleaves the passages of several retrievers, whatever their scales', async () => {
    const { tents, boots } = sources()
    const router = new RouterRetriever({
      selector: {
        select: async () => ({ selections: [{ index: 0 }, { index: 1 }, { index: 0 }] }),
      },
      retrieverTools: [tents, boots].map((index) => ({
        retriever: index.asRetriever(),
        description: '',
      })),
    })
    expect(idsOf(await router.retrieve('Both?'))).toEqual(['t1', 'b1', 't2'])
  })

  it('refuses no sources, and a selection out of range', async () => {
    expect(() => new RouterQueryEngine({ queryEngineTools: [] })).toThrow(/at least one/)
    const selector = { select: async () => ({ selections: [{ index: 2 }] }) }
    await expect(
      new RouterQueryEngine({ selector, ...sources() }).query('Why?'),
    ).rejects.toMatchObject({ code: 'invalid_selection' })
  })
})

it('puts each sub-question to its source, and streams the combined answer', async () => {
  const { llm, prompts } = await planning({
    questions: [
      { question: 'Tent price?', source: 1 },
      { question: 'Boot price?', source: 2 },
      { question: 'One too many?', source: 2 },
    ],
  })
  const { tents, boots, queryEngineTools } = sources(llm)
  const engine = SubQuestionQueryEngine.fromDefaults({ llm, queryEngineTools, maxQuestions: 2 })
  let answer = ''
  for await (const { delta } of await engine.query({ query: 'Both?', stream: true }))
    answer += delta

  expect([tents.searches, boots.searches]).toMatchObject([
    [{ query: 'Tent price?' }],
    [{ query: 'Boot price?' }],
  ])
  expect(prompts().at(-1)).toMatch(/Price 300 \[citation:t1][^]*Price 100 \[citation:b1]/)
  expect(answer).toBe('Total 400 [citation:t1][citation:b1]')
})
