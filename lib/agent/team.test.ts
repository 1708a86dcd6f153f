import { expect, test } from 'vitest'
import { modelForTest } from '../../test/model-for-test.ts'
import { tool } from '../tools/index.ts'
import { agent, agentStreamEvent, multiAgent } from './index.ts'

const handOff = (toAgent: string) => ({ name: 'handOff', args: { toAgent, reason: 'Your turn' } })
const search = tool(() => 'Crias hum', { name: 'search', description: 'Searches' })

test('a call and a handoff in one turn both get results, and the next agent streams', async () => {
  const toolCalls = [handOff('writer'), { name: 'search' }]
  const { llm, requests } = await modelForTest([{ toolCalls }, 'Report'])
  const writer = agent({ name: 'writer', llm, systemPrompt: 'Write.' })
  const researcher = agent({ name: 'researcher', llm, tools: [search], canHandoffTo: [writer] })
  const run = multiAgent({ agents: [writer, researcher], rootAgent: researcher }).run('Crias')
  expect(await run.events.filter(agentStreamEvent).toArray()).toMatchObject([
    { data: { delta: 'Report', currentAgentName: 'writer' } },
  ])
  expect(requests[1]?.tools).toBeUndefined()
  expect(requests[1]?.messages.map(({ content }) => content)).toEqual([
    'Write.',
    'Crias',
    null,
    'writer now handles the request. Your turn',
    'Crias hum',
  ])
})

test('a handoff outside canHandoffTo is refused, and so is a second in one turn', async () => {
  const toolCalls = ['d', 'b', 'c'].map(handOff)
  const { llm, requests } = await modelForTest([{ toolCalls }, 'Done'])
  const others = ['b', 'c', 'd'].map((name) => agent({ name, llm, systemPrompt: name }))
  await multiAgent({ agents: [agent({ llm, canHandoffTo: ['b', 'c'] }), ...others] }).run('Go')
  expect(requests[1]?.messages[0]?.content).toBe('b')
  expect(requests[1]?.messages.slice(3).map(({ content }) => content)).toEqual([
    expect.stringContaining('invalid-arguments'),
    expect.stringContaining('b now handles'),
    expect.stringContaining('b already has it'),
  ])
})

test('agents that keep passing the request are made to answer', async () => {
  const { llm, requests } = await modelForTest(({ tools }, index) =>
    tools ? { toolCalls: [handOff(index % 2 ? 'a' : 'b')] } : 'Fine',
  )
  const agents = ['a', 'b'].map((name) => agent({ name, llm }))
  expect((await multiAgent({ agents, maxHandoffs: 3 }).run('Go')).result).toBe('Fine')
  expect(requests).toHaveLength(4)
})

test('a team that cannot work is refused at once', () => {
  expect(() => multiAgent({ agents: [] })).toThrow('at least one')
  expect(() => multiAgent({ agents: [agent(), agent()] })).toThrow('Two agents are named')
  expect(() => multiAgent({ agents: [agent()], rootAgent: 'x' })).toThrow('no agent named "x"')
  expect(() => multiAgent({ agents: [agent({ canHandoffTo: ['y'] })] })).toThrow('named "y"')
  expect(() => multiAgent({ agents: [agent()], maxIterations: NaN })).toThrow('maxIterations must')
  expect(() => multiAgent({ agents: [agent()], maxHandoffs: NaN })).toThrow('maxHandoffs must')
})
