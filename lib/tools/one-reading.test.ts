import { jsonSchema, tool as aiTool, zodSchema } from 'ai'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { z as z3 } from 'zod/v3'
import { fromAiSdkTool } from './ai-sdk-tool.ts'
import { callbackApproval } from './approval.ts'
import { ToolExecutor } from './tool-executor.ts'
import { tool } from './tool.ts'

const echo = (input: unknown): unknown => input
const toolOf = (parameters: object, more = {}) =>
  tool({ name: 'order', description: '', parameters: parameters as never, execute: echo, ...more })
const invalid = (field: string) => ({
  error: { kind: 'invalid-arguments', message: expect.stringContaining(field) },
})

const orderSchema = (z: typeof z3) =>
  z
    .object({
      count: z.number().int(),
      price: z.number(),
      gift: z.boolean(),
      code: z.string(),
      note: z.string().nullable(),
      limit: z.number().nullable(),
      size: z.enum(['small', 'large']),
      floor: z.union([z.literal(1), z.literal(2)]),
      either: z.union([z.number(), z.string()]),
      ids: z.array(z.number()),
      pair: z.tuple([z.string(), z.number()]),
      stock: z.record(z.string(), z.number()),
      lines: z.array(z.object({ n: z.number(), tag: z.string().optional() })),
      pay: z.discriminatedUnion('by', [
        z.object({ by: z.literal('card'), number: z.string() }),
        z.object({ by: z.literal('cash'), number: z.number() }),
      ]),
    })
    .partial()
const zod4 = orderSchema(z as never) as unknown as z.ZodObject
const json = z.toJSONSchema(zod4, { reused: 'ref' })
const standard = { '~standard': zod4['~standard'] }

describe.each([
  ['zod 4', toolOf(zod4)],
  ['zod 3', toolOf(orderSchema(z3))],
  ['JSON Schema', toolOf(json)],
  ...Object.entries({
    jsonSchema: jsonSchema(json as never),
    zodSchema: zodSchema(zod4),
    standard,
  }).map(
    ([kind, inputSchema]) =>
      [`the AI SDK (${kind})`, fromAiSdkTool('order', { inputSchema, execute: echo })] as const,
  ),
])('a tool from %s', (_, order) => {
  test.each([
    [
      { count: '1', price: ' -2.50 ', gift: 'False' },
      { count: 1, price: -2.5, gift: false },
    ],
    [{ count: null, code: null, note: null }, { note: null }],
    [
      { count: '1', code: '1', either: '1', note: 'null' },
      { count: 1, code: '1', either: '1', note: 'null' },
    ],
    [
      { limit: 'null', size: 'Large', floor: '2' },
      { limit: null, size: 'large', floor: 2 },
    ],
    [
      { ids: '[1, "2"]', pair: ['1', '1'] },
      { ids: [1, 2], pair: ['1', 1] },
    ],
    [{ stock: '{"tea": "3"}' }, { stock: { tea: 3 } }],
    [{ lines: ['{"n": "1"}', { n: 2, tag: null }] }, { lines: [{ n: 1 }, { n: 2 }] }],
    [{ pay: { by: 'cash', number: '5' } }, { pay: { by: 'cash', number: 5 } }],
    [
      { count: '1', pay: { by: 'card', number: '5' } },
      { count: 1, pay: { by: 'card', number: '5' } },
    ],
  ])('reads %j', async (args, input) => {
    const before = structuredClone(args)
    expect(await order.call(args)).toEqual(input)
    expect(args).toEqual(before)
  })

  test.each([
    ...['', '1.5', '007', '1,000', '0x10', 'one', true].map((count) => ({ count })),
    ...['12345678901234567891', '1e999'].map((price) => ({ price })),
    ...['yes', '1', 0].map((gift) => ({ gift })),
    ...['1, 2', '1', [null], '[1'].map((ids) => ({ ids })),
    { code: 1.1 },
    { lines: [{ n: null }] },
  ])('refuses %j, which has no reading or several', async (args) => {
    expect(await order.call(args)).toEqual(invalid(Object.keys(args)[0]!))
  })

  test('reports only what it could not read', async () => {
    expect(JSON.stringify(await order.call({ count: '1', lines: [{ n: 'x' }] }))).toMatch(
      /order: lines\[0\]\.n: [^"]*number/,
    )
  })
})

test('null gives way to a default, and a schema that reads strings itself goes first', async () => {
  const schema = z.object({ n: z.number().default(3), day: z.date().optional() })
  const day = new Date(0)
  expect(await toolOf(schema).call({ n: null, day })).toEqual({ n: 3, day })
  const own = z.object({ n: z.preprocess((text) => String(text).length, z.number()) })
  expect(await toolOf(own).call({ n: '10' })).toEqual({ n: 2 })
})

test('a schema that refers to itself is followed, and one that loops ends', async () => {
  const properties = { n: { type: 'number' }, next: { $ref: '#' } }
  expect(await toolOf({ properties }).call({ next: { next: { n: '1' } } })).toEqual({
    next: { next: { n: 1 } },
  })
  const loop = { anyOf: [{ $ref: '#/$defs/loop' }, { $ref: '#/$defs/loop' }] }
  const looping = fromAiSdkTool(
    'order',
    aiTool({
      inputSchema: jsonSchema(
        { ...loop, $defs: { loop } },
        { validate: () => ({ success: false, error: new Error('no') }) },
      ),
      execute: echo,
    }),
  )
  expect(await looping.call({})).toEqual(invalid('no'))
})

test('guardrails, the rule and the approver see what runs', async () => {
  const [before, needsApproval] = [vi.fn(), vi.fn(() => true)]
  const ask = vi.fn((_request: object) => true)
  const executor = new ToolExecutor({ guardrails: { before }, approval: callbackApproval(ask) })
  const call = await executor.admit(toolOf(zod4, { needsApproval }), { count: '40', code: null })
  if ('error' in call) throw new Error(call.error.message)

  const args = await call.run()
  expect(args).toEqual({ count: 40 })
  const seen = [call.request, before.mock.calls[0]?.[0], ask.mock.calls[0]?.[0]]
  expect(seen.map((request) => request.args)).toEqual([args, args, args])
  expect(needsApproval).toHaveBeenCalledWith(args)
})
