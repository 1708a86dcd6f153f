import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { modelForTest } from '../../test/model-for-test.ts'
import { deltaChunk } from '../../test/scripted-reply.ts'
import { type ChatMessage, ChatMemoryBuffer } from '../llm/index.ts'
import { tool } from '../tools/index.ts'
import {
  agent,
  agentInputEvent,
  agentOutputEvent,
  type AgentRun,
  agentStreamEvent,
  agentToolCallEvent,
  agentToolCallResultEvent,
  startAgentEvent,
} from './index.ts'

const weatherTool = (
  execute: (input: { town: string }) => unknown = ({ town }) => `Sun in ${town}`,
) =>
  tool(execute, {
    name: 'weather',
    description: 'Gives the weather',
    parameters: z.object({ town: z.string() }),
  })
const tools = [weatherTool()]
const lyon = { name: 'weather', args: { town: 'Lyon' } }
const earlier: ChatMessage[] = [
  { role: 'user', content: 'Hi' },
  { role: 'assistant', content: 'Hello' },
]

async function shownText(run: AgentRun): Promise<string> {
  const events = await run.events.filter(agentStreamEvent).toArray()
  return events.map(({ data }) => data.delta).join('')
}

async function toolResults(run: AgentRun) {
  return (await run.events.filter(agentToolCallResultEvent).toArray()).map(({ data }) => data)
}

describe('an answer', () => {
  test('takes one step, and the question reaches the model once', async () => {
    const { llm, requests } = await modelForTest(['A young llama'])
    const workflow = agent({ llm, systemPrompt: 'Be brief.' })
    workflow.validate()
    const run = workflow.run(startAgentEvent.with({ userInput: 'Cria?', chatHistory: earlier }))
    expect((await run.result).result).toBe('A young llama')
    expect(requests[0]?.messages.map(({ content }) => content)).toEqual([
      'Be brief.',
      'Hi',
      'Hello',
      'Cria?',
    ])
    expect(requests[0]).not.toHaveProperty('tools')
    expect(run.trace.map(({ kind }) => kind)).toEqual(['model', 'step'])
  })

  test('can be awaited directly, and sees images', async () => {
    const { llm, requests } = await modelForTest(['A cat'])
    const content = [{ type: 'image_url' as const, image_url: { url: 'data:image/png;base64,AA' } }]
    const reply = await agent({ llm }).run(content)
    expect([reply.result, reply.data.result, `${reply}`]).toEqual(['A cat', 'A cat', 'A cat'])
    expect(requests[0]?.messages).toEqual([{ role: 'user', content }])
  })

  test.each([
    ['length', 'Once upon', /^Once upon\n\n.*length limit/],
    ['length', '```js\nlet', /let\n```\n\n.*length limit/],
    ['content_filter', '', /^\*.*content filter/],
  ])('that stops for %s after %j says so', async (finishReason, text, shown) => {
    const { llm } = await modelForTest([{ text, finishReason }])
    expect(await shownText(agent({ llm }).run('Go'))).toMatch(shown)
  })

  test('shows no reasoning', async () => {
    const deltas = [
      { reasoning_content: 'a' },
      { reasoning: 'b' },
      { content: '<think>c</think>4' },
    ]
    const { llm } = await modelForTest([{ chunks: deltas.map(deltaChunk) }])
    expect(await shownText(agent({ llm }).run('2+2'))).toBe('4')
  })

  test('becomes checked data, after a correction if need be', async () => {
    const { llm } = await modelForTest(['{"age":1}', 'It is two.', '{"age":2}'])
    const responseFormat = z.object({ age: z.number() })
    expect((await agent({ llm, responseFormat }).run('Age?')).object.age).toBe(1)
    expect((await agent({ llm }).run('Age?', { responseFormat })).data.object.age).toBe(2)
  })

  test('needs a model and a question', async () => {
    await expect(agent().run('Hi')).rejects.toMatchObject({ code: 'no_model' })
    await expect(agent().run('')).rejects.toMatchObject({ code: 'no_input' })
  })
})

describe('tool calls', () => {
  test("emit their events in order, add up usage, and keep the turns' text apart", async () => {
    const { llm } = await modelForTest([{ text: ['Looking.'], toolCalls: [lyon] }, 'Sunny.'])
    const run = agent({ llm, tools }).run('Weather?')
    const types = [agentInputEvent, agentOutputEvent, agentToolCallEvent, agentToolCallResultEvent]
    const order = (await run.events.toArray()).map((e) => types.findIndex((t) => t.include(e)))
    expect(order.filter((index) => index >= 0)).toEqual([0, 1, 2, 3, 0, 1])
    expect(await shownText(run)).toBe('Looking.\n\nSunny.')
    expect((await run).result).toBe('Sunny.')
    expect(run.usage).toEqual({ inputTokens: 20, outputTokens: 10 })
  })

  test('run in parallel, and their results keep the order of the calls', async () => {
    const toolCalls = [lyon, { name: 'weather', args: { town: 'Oslo' } }]
    const { llm, requests } = await modelForTest([{ toolCalls }, 'Done'])
    const finished: string[] = []
    const slowLyon = weatherTool(async ({ town }) => {
      if (town === 'Lyon') await vi.waitUntil(() => finished.includes('Oslo'), 30_000)
      finished.push(town)
      return town
    })
    await agent({ llm, tools: [slowLyon] }).run('Weather?')
    expect(requests[1]?.messages.slice(2).map(({ content }) => content)).toEqual(['Lyon', 'Oslo'])
  })

  test.each([
    ['throws', lyon, /crashed.*Service down/],
    ['is unknown', { name: 'rain' }, /unknown-tool.*weather/],
    ['has broken JSON', { name: 'weather', args: '{"town":"Ly' }, /not a valid JSON/],
  ])('a call that %s is an error for the model, and the run goes on', async (_, call, told) => {
    const { llm, requests } = await modelForTest([{ toolCalls: [call] }, 'Sorry.'])
    const broken = weatherTool(() => Promise.reject(new Error('Service down')))
    const run = agent({ llm, tools: [broken] }).run('Weather?')
    expect((await run).result).toBe('Sorry.')
    expect(await toolResults(run)).toMatchObject([{ toolOutput: { isError: true } }])
    const [, asked, answered] = requests[1]!.messages
    expect(answered?.content).toMatch(told)
    expect(JSON.parse(asked!.tool_calls![0]!.function.arguments)).toBeTypeOf('object')
  })

  test('a timeout is an error for the model', async () => {
    const { llm, requests } = await modelForTest([{ toolCalls: [lyon] }, 'Sorry.'])
    const stuck = { ...weatherTool(() => new Promise(() => {})), timeout: 10 }
    await agent({ llm, tools: [stuck] }).run('Weather?')
    expect(requests[1]?.messages.at(-1)?.content).toContain('timed out')
  })

  test('end at the iteration cap with an answer that has no tools', async () => {
    const { llm, requests } = await modelForTest(() => ({ toolCalls: [lyon] }))
    const { result } = await agent({ llm, tools, maxIterations: 2 }).run('Weather?')
    expect(requests.map((request) => request.tools?.length)).toEqual([1, 1, undefined])
    expect(result).toContain('limit')
  })

  test('have distinct ids in a chat, even if the model has only one', async () => {
    const call = { ...lyon, id: 'call_0' }
    const { llm } = await modelForTest(({ messages }) =>
      messages.length < 6 ? { toolCalls: [call, call] } : 'Done',
    )
    const workflow = agent({ llm, tools })
    const first = await toolResults(workflow.run('Weather?'))
    const second = await toolResults(workflow.run('Again?', { chatHistory: earlier }))
    expect(new Set([...first, ...second].map(({ toolId }) => toolId)).size).toBe(6)
  })
})

describe('cancelling', () => {
  test('in the middle of arguments aborts the request, and leaves nothing half done', async () => {
    const half = { name: 'weather', args: '{"town":"Ly' }
    const { llm, requests } = await modelForTest([{ toolCalls: [half], end: 'hang' }, 'Hi!'])
    const workflow = agent({ llm, tools, memory: new ChatMemoryBuffer() })
    const run = workflow.run('Weather?')
    await expect.poll(() => requests.length).toBe(1)
    run.cancel()
    await expect(run.result).rejects.toMatchObject({ code: 'cancelled' })
    await expect.poll(() => requests[0]?.aborted).toBe(true)
    await workflow.run('hello')
    expect(requests[1]?.messages).toEqual([{ role: 'user', content: 'hello' }])
  })

  test('a history that ends in such a call is repaired', async () => {
    const { llm, requests } = await modelForTest(['Hi!'])
    const toolCall = [{ id: 'a', name: 'weather', input: '{"town":"Ly' }]
    const chatHistory: ChatMessage[] = [{ role: 'assistant', content: '', options: { toolCall } }]
    await agent({ llm, tools }).run('hello', { chatHistory })
    expect(requests[0]?.messages).toMatchObject([
      { tool_calls: [{ id: 'a', function: { arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'a' },
      { role: 'assistant' },
      { content: 'hello' },
    ])
  })
})
