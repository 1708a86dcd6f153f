import { generateText } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import Client from 'openai'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { modelForTest } from '../../test/model-for-test.ts'
import { ToolExecutor } from './tool-executor.ts'
import { ToolRegistry } from './tool-registry.ts'
import { tool } from './tool.ts'
import type { ToolTarget } from './types.ts'

const make = (name: string, targets?: ToolTarget[]) =>
  tool(({ item }) => `${item} found`, {
    name,
    description: 'Finds an item',
    parameters: z.object({ item: z.string() }),
    targets,
  })

const registry = new ToolRegistry([make('find'), make('a', ['openai']), make('b', ['ai-sdk'])])
const executor = new ToolExecutor({
  guardrails: { before: ({ args }) => !JSON.stringify(args).includes('gold') },
})

test('two tools cannot share a name', () => {
  expect(() => new ToolRegistry([make('find'), make('find')])).toThrow('Two tools are named "find"')
})

test('the OpenAI export is filtered by target and runs through the executor', async () => {
  const toolCalls = [
    { name: 'find', args: { item: 'tea' } },
    { name: 'find', args: { item: 'gold' } },
    { name: 'b', args: { item: 'tea' } },
  ]
  const { url, requests } = await modelForTest([{ toolCalls }])
  const { tools, call } = registry.toOpenAITools({ executor })
  const { choices } = await new Client({ baseURL: url, apiKey: 'none' }).chat.completions.create({
    model: 'scripted',
    messages: [{ role: 'user', content: 'Find tea' }],
    tools,
  })
  const results = await Promise.all(choices[0]!.message.tool_calls!.map(call))
  expect(requests[0]?.tools?.map((each) => each.function.name)).toEqual(['find', 'a'])
  expect(results.map(({ content }) => content)).toEqual([
    'tea found',
    expect.stringContaining('guardrail-blocked'),
    expect.stringContaining('unknown-tool'),
  ])
})

test('the AI SDK export is filtered by target and runs through the executor', async () => {
  const content = ['tea', 'gold', 3].map((item) => ({
    type: 'tool-call',
    toolCallId: `call-${item}`,
    toolName: 'find',
    input: JSON.stringify({ item }),
  }))
  const usage = { inputTokens: {}, outputTokens: {} }
  const reply = { content, usage, finishReason: { unified: 'tool-calls' }, warnings: [] }
  const model = new MockLanguageModelV3({ doGenerate: reply as never })
  const tools = registry.toAiSdkTools({ executor })
  const { toolResults } = await generateText({ model, tools, prompt: 'Find tea' })
  expect(model.doGenerateCalls[0]?.tools).toMatchObject([
    { name: 'find', inputSchema: { required: ['item'] } },
    { name: 'b' },
  ])
  expect(toolResults.map(({ output }) => output)).toMatchObject([
    'tea found',
    { error: { kind: 'guardrail-blocked' } },
    { error: { kind: 'invalid-arguments' } },
  ])
})
