import { jsonSchema, tool as aiTool } from 'ai'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { z as z3 } from 'zod/v3'
import { warningsForTest } from '../../test/warnings-for-test.ts'
import { fromAiSdkTool } from './ai-sdk-tool.ts'
import { ToolExecutor } from './tool-executor.ts'
import { outputText } from './tool-output.ts'
import { toolsIn } from './tool-source.ts'
import { tool } from './tool.ts'

const described = { name: 'order', description: 'Orders an item' }
const echo = (input: unknown): unknown => input
const schema = {
  type: 'object' as const,
  properties: { item: { type: 'string' as const }, count: { type: 'number' as const, default: 1 } },
  required: ['item'],
}
const zod = z.object({ item: z.string(), count: z.number().default(1) })
const zod3 = z3.object({ item: z3.string(), count: z3.number().default(1) })

describe.each([
  ['zod', tool({ ...described, parameters: zod, execute: echo })],
  ['a function and options', tool(echo, { ...described, parameters: zod })],
  ['zod 3', tool({ ...described, parameters: zod3, execute: echo })],
  ['JSON Schema', tool({ ...described, parameters: schema, execute: echo })],
  ['the AI SDK', fromAiSdkTool('order', aiTool({ inputSchema: zod, execute: echo }))],
  [
    "the AI SDK's jsonSchema()",
    toolsIn({ order: aiTool({ inputSchema: jsonSchema(schema), execute: echo }) })[0]!,
  ],
  ['LlamaIndex', toolsIn({ metadata: { ...described, parameters: schema }, call: echo })[0]!],
])('a tool from %s', (_, order) => {
  test('describes its arguments', () => {
    expect(order.metadata).toMatchObject({ name: 'order', parameters: schema })
  })

  test("gets defaults, without changing the caller's object", async () => {
    expect(await order.call(Object.freeze({ item: 'tea' }))).toEqual({ item: 'tea', count: 1 })
  })

  test('returns invalid arguments as a value', async () => {
    expect(await order.call({ item: 3 })).toEqual({
      error: { kind: 'invalid-arguments', message: expect.stringMatching(/item: .*string/) },
    })
  })
})

test.each([
  { prefixItems: [{ type: 'string', format: 'email' }] },
  { items: [{ type: 'string', format: 'email' }] },
])('JSON Schema of either draft is enforced: %j', async (tuple) => {
  const parameters = { properties: { to: { type: 'array', ...tuple } } }
  const send = tool({ ...described, parameters, execute: () => 'sent' })
  expect(await send.call({ to: ['a@b.example'] })).toBe('sent')
  expect(await send.call({ to: ['nobody'] })).toMatchObject({
    error: { kind: 'invalid-arguments' },
  })
})

test.each([
  [{ name: 'two words' }, /needs a name/],
  [{ parameters: z.string() }, /needs an object/],
  [{ parameters: { item: z.string() } }, /needs an object/],
  [{ timeout: 0 }, /timeout/],
])('a tool that no model could use is refused at once (%#)', (change, message) => {
  expect(() => tool({ ...described, execute: echo, ...change })).toThrow(message)
})

describe('a description that is a function, as in ai 7,', () => {
  type Options = { context: { shop: string } }
  const source = {
    description: ({ context }: Options) => `Orders from ${context.shop}`,
    inputSchema: zod,
    execute: (_: unknown, { context }: Options) => context.shop,
  }

  test('is called', () => {
    const [order] = toolsIn({ order: { ...source, description: () => 'Orders today' } })
    expect(order?.metadata.description).toBe('Orders today')
  })

  test('gets the context, as the tool does', async () => {
    const order = fromAiSdkTool('order', source, { context: { shop: 'Ada' } })
    expect(order.metadata.description).toBe('Orders from Ada')
    expect(await order.call({ item: 'tea' })).toBe('Ada')
  })

  test('is told how to get a context that it lacks', () => {
    expect(() => toolsIn({ order: source })).toThrow('fromAiSdkTool(name, tool, { context })')
  })
})

test.each([
  [
    () => tool({ ...described, execute: echo, inputSchema: zod } as never),
    /inputSchema.*"parameters"/,
  ],
  [() => tool(echo, { ...described, needApproval: true } as never), /"needsApproval"/],
  [() => new ToolExecutor({ maxCalls: 1 } as never), /"limits.maxCalls"/],
  [() => new ToolExecutor({ limits: { maxcalls: 1 } } as never), /"maxCalls"/],
  [() => new ToolExecutor({ guardrails: { befor: echo } } as never), /"before"/],
  [
    () => toolsIn({ a: { inputSchema: zod, execute: echo, toModelOutput: echo } } as never),
    /toModelOutput/,
  ],
])('an option that has no effect is reported (%#)', (make, warning) => {
  const warnings = warningsForTest()
  make()
  expect(warnings).toEqual([expect.stringMatching(warning)])
})

test("a tool in LlamaIndex's shape can need approval", async () => {
  const [order] = toolsIn({ metadata: described, call: () => 'Ordered', needsApproval: true })
  expect(await order?.call()).toMatchObject({ error: { kind: 'approval-denied' } })
})

test('a forgotten await is named', () => {
  expect(() => toolsIn([Promise.resolve([]) as never])).toThrow('await')
})

test('any output can be shown to a model', () => {
  const cycle: Record<string, unknown> = { name: 'loop' }
  cycle.self = cycle
  expect(outputText({ n: 1n, tags: new Set(['a']) })).toBe('{"n":"1","tags":["a"]}')
  expect(outputText(cycle)).toContain('loop')
  expect(outputText({ content: 'Short', sourceNodes: [{ text: 'Long' }] })).toBe('Short')
})

test('an error that a tool returns is shown with its message', () => {
  const error = Object.assign(new Error('No way to postgres://me:hunter2@db'), { code: 7 })
  expect(outputText({ error })).toBe(
    '{"error":{"code":7,"message":"No way to postgres://me:***@db"}}',
  )
})

test('a generator runs to its end, and its last value is the result', async () => {
  const order = tool({
    ...described,
    async *execute() {
      yield 'ordering'
      yield 'ordered'
    },
  })
  expect(await order.call({})).toBe('ordered')
})
