import { describe, expect, it } from 'vitest'
import { idsOf, passage } from '../../../test/canned-index.ts'
import { promptOf, scriptedLlm } from '../../../test/scripted-llm.ts'
import { PromptTemplate } from '../../llm/index.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { getResponseSynthesizer, type ResponseMode } from './synthesizer.ts'

const query = 'What is known?'
const short = [passage('a', 'Alpha.'), passage('b', 'Beta.')]
const facts = Array.from({ length: 12 }, (_, n) => `fact-${n}-end`)
const long = facts.map((fact, n) =>
  passage(`p${n}`, `${'filler '.repeat(n === 3 ? 2000 : 100)}${fact}`),
)

describe.each<ResponseMode>(['compact', 'refine', 'tree_summarize'])('%s', (mode) => {
  it('reads every passage and stays within the window, however much the model says', async () => {
    const { llm, prompts } = await scriptedLlm(() => 'Wordy. '.repeat(2000), 2000)
    await getResponseSynthesizer(mode, { llm }).synthesize({ query, nodes: long })
    for (const fact of facts) expect(prompts().join()).toContain(fact)
    expect(Math.max(...prompts().map(estimateTokens))).toBeLessThanOrEqual(1500)
  })

  it('carries what it found early into the last call, and streams only that', async () => {
    const { llm, requests } = await scriptedLlm(
      (request) => [...new Set(promptOf(request).match(/fact-\d+-end/g))].join(' '),
      2000,
    )
    const deltas: string[] = []
    const stream = await getResponseSynthesizer(mode, { llm }).synthesize(
      { query, nodes: long },
      true,
    )
    for await (const { delta } of stream) deltas.push(delta)
    expect(deltas.map((delta) => delta.trim()).sort()).toEqual(facts.toSorted())
    expect(requests.filter(({ stream }) => stream)).toEqual([requests.at(-1)])
  })
})

it('answers in one call when the passages fit, and cites only them', async () => {
  const { llm, requests } = await scriptedLlm(['Alpha [citation:a][citation:z].'])
  const answer = await getResponseSynthesizer('compact', { llm }).synthesize({
    query,
    nodes: short,
  })
  expect(`${answer}`).toBe('Alpha [citation:a].')
  expect(answer.message).toEqual({ role: 'assistant', content: answer.response })
  expect(idsOf(answer.sourceNodes)).toEqual(['a', 'b'])
  expect(requests[0]?.messages[0]?.content).not.toContain('Alpha')
})

it('says when the answer was cut off, streamed or not', async () => {
  const { llm } = await scriptedLlm(() => ({ text: 'Alpha and', finishReason: 'length' }))
  const { synthesize } = getResponseSynthesizer('compact', { llm })
  let streamed = ''
  for await (const { delta } of await synthesize({ query, nodes: short }, true)) streamed += delta
  expect(streamed).toMatch(/^Alpha and\n\n.*cut off/)
  expect((await synthesize({ query, nodes: short })).response).toBe(streamed)
})

it('calls no model when there are no passages', async () => {
  const { llm, requests } = await scriptedLlm([])
  const answer = await getResponseSynthesizer('compact', { llm }).synthesize({ query, nodes: [] })
  expect(answer.response).toMatch(/found nothing/)
  expect(requests).toEqual([])
})

it('fits again once the server has stated a smaller window', async () => {
  const { llm } = await scriptedLlm((request) =>
    estimateTokens(promptOf(request)) > 2000
      ? { status: 400, error: "This model's maximum context length is 2000 tokens." }
      : 'It fits.',
  )
  const answer = await getResponseSynthesizer('compact', { llm }).synthesize({ query, nodes: long })
  expect(answer.response).toBe('It fits.')
})

it('words the question with a template', async () => {
  const { llm, prompts } = await scriptedLlm(['Oui.'])
  const textQATemplate = new PromptTemplate('In French: {query}\n{context}')
  await getResponseSynthesizer('compact', { llm, textQATemplate }).synthesize({
    query,
    nodes: short,
  })
  expect(prompts()[0]).toContain(`In French: ${query}\n<passage`)
})

it('names the cause of what it cannot do', async () => {
  const { llm } = await scriptedLlm([], 500)
  const endless = { query: 'why '.repeat(1000), nodes: short }
  await expect(
    getResponseSynthesizer('compact', { llm }).synthesize(endless),
  ).rejects.toMatchObject({ code: 'context_too_small' })
  await expect(getResponseSynthesizer().synthesize({ query, nodes: short })).rejects.toMatchObject({
    code: 'no_model',
  })
  expect(() => getResponseSynthesizer('best' as ResponseMode)).toThrow(/Use: compact/)
})

it('finishes merging the answers of a model that recites passage tags', async () => {
  const replies = Array.from({ length: 30 }, () => '<passage '.repeat(1000))
  const { llm } = await scriptedLlm(replies, 2000)
  const { synthesize } = getResponseSynthesizer('tree_summarize', { llm })
  expect((await synthesize({ query, nodes: long })).response).toMatch(/^<passage/)
})
