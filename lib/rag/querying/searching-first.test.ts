import { expect, test } from 'vitest'
import { CannedIndex, passage } from '../../../test/canned-index.ts'
import { heard } from '../../../test/model-call.ts'
import { standInForTest } from '../../../test/providers/for-test.ts'
import { ollama } from '../../../test/providers/index.ts'
import { agent } from '../../agent/index.ts'
import { type ChatMessage, type ModelSource, openai } from '../../llm/index.ts'
import { scriptedModel } from '../../testing/scripted-model.ts'
import { attributed } from './attribution.ts'
import { formatPassages, readPassages } from './passages.ts'
import { retrieverTool } from './query-tool.ts'
import { searchingFirst } from './searching-first.ts'

const nodes = [
  passage('a', 'You may return an item within 30 days of delivery for a full refund.'),
  passage('b', 'Standard shipping is free on orders of $60 or more.'),
]

function assistant(llm: ModelSource, index = new CannedIndex(nodes)) {
  return agent({
    llm: searchingFirst({ llm }),
    tools: [retrieverTool({ retriever: index.asRetriever() })],
  })
}

test.each([
  'registry.ollama.ai/library/m does not support tools',
  '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
  'tools param requires --jinja flag',
  'No endpoints found that support tool use.',
  '`tool calling` is not supported with this model',
])('a model that says %j answers from a search, and is not offered tools again', async (error) => {
  const llm = scriptedModel(({ tools }) =>
    tools.length > 0 ? { error } : 'Within 30 days of delivery.',
  )
  expect((await assistant(llm).run('When?')).result).toBe(
    'Within 30 days of delivery. [citation:a]',
  )
  await assistant(llm).run('When?')
  expect(llm.requests.map(({ tools }) => tools.length)).toEqual([1, 0, 0])
  expect(llm.requests[1]?.messages).toMatchObject([
    { role: 'system', content: expect.not.stringContaining('30 days') },
    { role: 'user', content: expect.stringContaining('30 days') },
    { role: 'assistant' },
    { role: 'user', content: 'When?' },
  ])
})

test('a server that says that its model has no tools is never sent any', async () => {
  const { origin, refusals } = await standInForTest(ollama({ capabilities: ['completion'] }))
  const { result } = await assistant(openai({ baseURL: `${origin}/v1` })).run('When?')
  expect([result, refusals]).toEqual([`${nodes[0]!.node.text} [citation:a]`, []])
})

test('an answer that no passage holds comes with a warning, and one that a passage holds does not', async () => {
  const llm = scriptedModel(['You have 10 minutes.', 'Within 30 days.'], { callsTools: false })
  const ask = () => heard(() => assistant(llm).run('When?'))
  expect((await ask()).notices).toEqual([expect.stringContaining('could not be traced')])
  expect((await ask()).notices).toEqual([])
})

test('a follow-up is searched for rewritten and as typed, and each passage is sent once', async () => {
  const llm = scriptedModel(['When is shipping free?', 'From $60.'], { callsTools: false })
  const index = new CannedIndex(nodes)
  const chatHistory: ChatMessage[] = [
    { role: 'user', content: 'What does shipping cost?' },
    { role: 'assistant', content: '$5' },
  ]
  await assistant(llm, index).run('When is it free?', { chatHistory })
  expect(index.searches.map(({ query }) => query)).toEqual([
    'When is shipping free?',
    'When is it free?',
  ])
  expect(llm.requests[1]?.prompt.match(/What does shipping cost|citation:\w/g)).toEqual([
    'What does shipping cost',
    'citation:a',
    'citation:b',
  ])
})

test.each([
  [
    'Within 30 days of delivery. Shipping is free from $60.',
    'Within 30 days of delivery. [citation:a] Shipping is free from $60. [citation:b]',
  ],
  [
    '1. Within 30 days\n2. Bring your receipt along\n',
    '1. Within 30 days [citation:a]\n2. Bring your receipt along\n',
  ],
  ['The passage states that it is 30 days.', 'The passage states that it is 30 days. [citation:a]'],
  ['You may return an item within 45 days of delivery.'],
  ['I do not know how long you have to return an item.'],
  ['Within 30 days of delivery. [citation:b] Shipping is free from $60.'],
])('only what a passage says is attributed to it: %j', (text, cited = text) => {
  const passages = readPassages(formatPassages(nodes))
  expect(attributed(text, { passages, question: 'How long do I have to return an item?' })).toBe(
    cited,
  )
})
