import { countTokens } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { modelForTest } from '../../test/model-for-test.ts'
import { type ChatMessage, ChatMemoryBuffer } from '../llm/index.ts'
import { tool } from '../tools/index.ts'
import { agent } from './index.ts'

const tooLong = { status: 400, error: { code: 'context_length_exceeded', message: 'Too long' } }
const chatHistory = Array.from({ length: 20 }, (_, turn): ChatMessage[] => [
  { role: 'user', content: `Question ${turn}` },
  { role: 'assistant', content: 'word '.repeat(100) },
]).flat()

test('a 50,000-character result is clipped to a 2,000-token window, after old turns go', async () => {
  const script = [{ toolCalls: [{ name: 'read' }] }, 'Done']
  const { llm, requests } = await modelForTest(script, { contextWindow: 2000 })
  const read = tool(() => 'line 12345'.repeat(5000), { name: 'read', description: 'Reads' })
  await agent({ llm, tools: [read] }).run('Read it', { chatHistory })
  expect(requests[0]?.messages[0]?.content).toMatch(/^Question 1\d$/)
  expect(requests[1]?.messages).toMatchObject([
    { content: 'Read it' },
    { role: 'assistant' },
    { role: 'tool', content: expect.stringMatching(/^line 12345[^]*clipped.*50000 characters/) },
  ])
  expect(countTokens(JSON.stringify(requests[1]?.messages))).toBeLessThan(2000)
})

test('a context-length error is retried smaller, and only once', async () => {
  const { llm, requests } = await modelForTest(() => tooLong)
  await expect(agent({ llm }).run('Now?', { chatHistory })).rejects.toMatchObject({
    code: 'context_length_exceeded',
  })
  expect(requests.map(({ messages }) => messages.length)).toEqual([41, 19])
  expect(requests[1]?.messages.at(-1)?.content).toBe('Now?')
})

test('a window that the server states is kept to from then on', async () => {
  const error = { type: 'exceed_context_size_error', message: 'Too big', n_ctx: 512 }
  const { llm, requests } = await modelForTest([{ status: 400, error }, 'One', 'Two'])
  await agent({ llm }).run('Now?', { chatHistory })
  await agent({ llm }).run('Now?', { chatHistory })
  expect(requests.map(({ messages }) => messages.length)).toEqual([41, 5, 5])
})

test("memory carries a conversation on, but never takes in a chat's own history", async () => {
  const { llm, requests } = await modelForTest(() => 'Noted')
  const assistant = agent({ llm, memory: new ChatMemoryBuffer() })
  await assistant.run('One')
  await assistant.run('Private', { chatHistory: [] })
  await assistant.run('Two')
  expect(requests.map(({ messages }) => messages.map(({ content }) => content))).toEqual([
    ['One'],
    ['Private'],
    ['One', 'Noted', 'Two'],
  ])
})
