import { describe, expect, it } from 'vitest'
import { CannedIndex, idsOf, passage } from '../../../test/canned-index.ts'
import { scriptedLlm } from '../../../test/scripted-llm.ts'
import type { ChatMessage } from '../../llm/index.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { CondenseQuestionChatEngine } from './chat-engine.ts'
import { SimilarityPostprocessor } from './postprocessor.ts'
import type { QueryToolResult } from './query-tool.ts'
import { getResponseSynthesizer } from './synthesizer.ts'

const nodes = [
  passage('a', 'Returns take 30 days.', {}, 0.9),
  passage('b', 'We like tea.', {}, 0.1),
]
const nodePostprocessors = [new SimilarityPostprocessor({ similarityCutoff: 0.5 })]

describe('a query engine', () => {
  it('retrieves with its options, postprocesses, and answers', async () => {
    const { llm, prompts } = await scriptedLlm(['30 days [citation:a][citation:b]'])
    const index = new CannedIndex(nodes)
    const filters = { filters: [{ key: 'lang', value: 'en' }] }
    const engine = index.asQueryEngine({
      llm,
      similarityTopK: 7,
      preFilters: filters,
      nodePostprocessors,
    })
    const answer = await engine.query({ query: 'How long?' })

    expect(index.searches).toMatchObject([{ query: 'How long?', similarityTopK: 7, filters }])
    expect(prompts()[0]).not.toContain('tea')
    expect(answer.response).toBe('30 days [citation:a]')
    expect(idsOf(answer.sourceNodes)).toEqual(['a'])
  })

  it('streams pieces that each carry the sources', async () => {
    const { llm } = await scriptedLlm(['Thirty days.'])
    const stream = await new CannedIndex(nodes)
      .asQueryEngine({ llm })
      .query({ query: 'How long?', stream: true })
    const pieces = []
    for await (const { delta, sourceNodes } of stream) pieces.push([delta, sourceNodes.length])
    expect(pieces).toEqual([
      ['Thirty ', 2],
      ['days.', 2],
    ])
  })

  it('refuses a query that is not text', async () => {
    const engine = new CannedIndex(nodes).asQueryEngine()
    await expect(engine.query({ question: 'Why?' } as never)).rejects.toMatchObject({
      code: 'invalid_query',
    })
  })
})

describe('a chat engine', () => {
  it('remembers turns, streamed or not, but not their passages', async () => {
    const { llm, requests } = await scriptedLlm(['First answer', 'Second', 'Third'])
    const engine = new CannedIndex(nodes).asChatEngine({ chatModel: llm })
    let streamed = ''
    for await (const { delta } of await engine.chat({ message: 'One', stream: true }))
      streamed += delta
    await engine.chat({ message: 'Two' })

    expect(requests[1]?.messages.slice(1).map(({ content }) => content)).toEqual([
      'One',
      streamed,
      expect.stringMatching(/30 days[^]*Two$/),
    ])
    expect(engine.chatHistory).toHaveLength(4)
    engine.reset()
    await engine.chat({ message: 'Three' })
    expect(requests[2]?.messages).toHaveLength(2)
  })

  it('drops old turns whole to fit the window, and leaves a given history alone', async () => {
    const { llm, requests, prompts } = await scriptedLlm(['Yes'], 1000)
    const chatHistory = Array.from({ length: 40 }, (_, n): ChatMessage => ({
      role: n % 2 ? 'assistant' : 'user',
      content: `turn ${n} ${'words '.repeat(50)}`,
    }))
    const engine = new CannedIndex(nodes).asChatEngine({ llm })
    await engine.chat({ message: 'And now?', chatHistory })

    expect(estimateTokens(prompts().join())).toBeLessThanOrEqual(750)
    expect(prompts()[0]).toMatch(/turn 39[^]*30 days/)
    expect(requests[0]?.messages[1]?.role).toBe('user')
    expect([chatHistory.length, engine.chatHistory.length]).toEqual([40, 0])
  })

  it('forgets a turn that failed', async () => {
    const { llm } = await scriptedLlm([{ status: 401 }])
    const engine = new CannedIndex(nodes).asChatEngine({ llm })
    await expect(engine.chat({ message: 'One' })).rejects.toThrow()
    expect(engine.chatHistory).toEqual([])
  })

  it('can rewrite a follow-up before searching', async () => {
    const { llm } = await scriptedLlm(['30 days', 'How long do returns take abroad?', '60 days'])
    const index = new CannedIndex(nodes)
    const engine = new CondenseQuestionChatEngine({
      llm,
      queryEngine: index.asQueryEngine({ llm }),
    })
    await engine.chat({ message: 'How long do returns take?' })
    expect((await engine.chat({ message: 'And abroad?' })).response).toBe('60 days')
    expect(index.searches.map(({ query }) => query)).toEqual([
      'How long do returns take?',
      'How long do returns take abroad?',
    ])
  })
})

describe('a query tool', () => {
  it('returns labelled passages with no model set', async () => {
    const index = new CannedIndex(nodes)
    const metadata = { name: 'policies', description: 'Shop policies' }
    const tool = index.queryTool({ metadata, options: { similarityTopK: 9 }, nodePostprocessors })
    const { content, sourceNodes } = (await tool.call({ query: 'returns' })) as QueryToolResult

    expect(tool.metadata).toMatchObject({ ...metadata, parameters: { required: ['query'] } })
    expect(index.searches).toMatchObject([{ query: 'returns', similarityTopK: 9 }])
    expect(content.match(/\[citation:.*?]/g)).toEqual(['[citation:a]'])
    expect(content).toContain('Returns take 30 days.')
    expect(idsOf(sourceNodes)).toEqual(['a'])
  })

  it('says so when nothing matches', async () => {
    expect(await new CannedIndex([]).queryTool().call({ query: 'x' })).toEqual({
      content: expect.stringContaining('No passage matches'),
      sourceNodes: [],
    })
  })

  it("can give a query engine's answer instead", async () => {
    const { llm } = await scriptedLlm(['30 days [citation:a]'])
    const tool = new CannedIndex(nodes).queryTool({
      responseSynthesizer: getResponseSynthesizer('compact', { llm }),
    })
    expect(await tool.call({ query: 'returns' })).toEqual({
      content: '30 days [citation:a]',
      sourceNodes: nodes,
    })
  })
})
