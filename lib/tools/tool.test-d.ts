import { expectTypeOf } from 'vitest'
import { z } from 'zod'
import { type Tool, tool, type ToolFailure } from './index.ts'

const add = tool({
  name: 'add',
  description: 'Adds',
  parameters: z.object({ a: z.number(), b: z.number().default(1) }),
  needsApproval: ({ a }) => a > 100,
  execute: async ({ a, b }) => a + b,
})
expectTypeOf(add).toEqualTypeOf<Tool<{ a: number; b: number }, number>>()
expectTypeOf(add).toExtend<Tool>()
expectTypeOf(add.call({ a: 1 })).resolves.toEqualTypeOf<number | ToolFailure>()

tool(({ town }) => expectTypeOf(town).toBeString(), {
  name: 'weather',
  description: 'Looks up the weather',
  parameters: z.object({ town: z.string() }),
})

tool({
  name: 'wrong',
  description: 'Disagrees with its schema',
  // @ts-expect-error The schema gives a string.
  parameters: z.object({ count: z.string() }),
  execute: ({ count }: { count: number }) => count,
})
