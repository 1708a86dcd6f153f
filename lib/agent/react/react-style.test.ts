import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { modelForTest } from '../../../test/model-for-test.ts'
import { tool } from '../../tools/index.ts'
import { agentStreamEvent, reactAgent } from '../index.ts'
import { ReactReader } from './react-reader.ts'

test('tools are called in plain text, and only the answer streams', async () => {
  const { llm, requests } = await modelForTest([
    'Thought: Add.\nAction: add\nAction Input: {"a": 2, "b": 3}\nObservation: 9\nAnswer: 9',
    'Thought: Done.\nAnswer: It is 5.',
  ])
  const add = tool(({ a, b }) => a + b, {
    name: 'add',
    description: 'Adds',
    parameters: z.object({ a: z.number(), b: z.number() }),
  })
  const run = reactAgent({ llm, tools: [add] }).run('2+3?')
  const events = await run.events.filter(agentStreamEvent).toArray()
  expect(events.map(({ data }) => data.delta)).toEqual(['It ', 'is ', '5.'])
  expect(requests[1]?.tools).toBeUndefined()
  expect(requests[1]?.messages).toEqual([
    { role: 'system', content: expect.stringContaining('- add: Adds') },
    { role: 'user', content: '2+3?' },
    { role: 'assistant', content: 'Thought: Add.\nAction: add\nAction Input: {"a":2,"b":3}' },
    { role: 'user', content: 'Observation: 5' },
  ])
})

describe.each([1, 3, 1000])('read %i characters at a time', (size) => {
  const call = { name: 'add', input: { a: 1 } }

  test.each([
    ['Just an answer.', 'Just an answer.', undefined],
    ['Hi', 'Hi', undefined],
    ['Thought: x\nFinal Answer: One\nAction: two', 'One\nAction: two', undefined],
    ['Thought: x\nAction: None\nAnswer: **Yes**', '**Yes**', undefined],
    ['Thought: I know this. Answer: 4', '4', undefined],
    ['**Thought:** x\n**Action:** `add`\n**Action Input:**\n```json\n{"a": 1}\n```', '', call],
    ['Sure.\nAction: add\nAction Input: {\n"a": 1\n}', '', call],
    ['Action: add\nAction Input: {"a": ', '', { name: 'add', input: '{"a":' }],
  ])('%j', (text, answer, toolCall) => {
    const reader = new ReactReader()
    let shown = ''
    for (let at = 0; at < text.length; at += size) shown += reader.push(text.slice(at, at + size))
    const { delta, options } = reader.finish()
    expect(shown + delta).toBe(answer)
    expect(options?.toolCall?.map(({ name, input }) => ({ name, input }))[0]).toEqual(toolCall)
  })
})
