import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { currentScope, withScope } from '../core/scope.ts'
import type { SpanRecord } from '../core/span.ts'
import { autoApprove, autoDeny, callbackApproval } from './approval.ts'
import type { Guardrail } from './guardrail.ts'
import { ToolExecutor } from './tool-executor.ts'
import { ToolError } from './tool-failure.ts'
import { tool, type ToolDefinition } from './tool.ts'

type Order = { count: number }

function chairs(changes: Partial<ToolDefinition<Order, unknown>> = {}) {
  const execute = vi.fn(changes.execute ?? (({ count }: Order) => `${count} ordered`))
  const parameters = z.object({ count: z.number() })
  return tool({ name: 'chairs', description: 'Orders chairs', parameters, ...changes, execute })
}

const failure = (kind: string, message = '') => ({
  error: { kind, message: expect.stringContaining(message) },
})
const atMostTen: Guardrail = { before: ({ args }) => (args as Order).count <= 10 || 'Too many.' }
const editTo = (editedArgs: unknown) => callbackApproval(() => ({ approved: true, editedArgs }))

describe('failures', () => {
  test('a declared error is a value, and a crash throws', async () => {
    const failing = (error: Error) => chairs({ execute: () => Promise.reject(error) })
    expect(await failing(new ToolError('Sold out')).call({ count: 1 })).toEqual(
      failure('tool-error', 'Sold out'),
    )
    await expect(failing(new TypeError('oops')).call({ count: 1 })).rejects.toMatchObject({
      code: 'tool_crashed',
      cause: new TypeError('oops'),
    })
  })

  test('a timeout throws, and aborts whatever the tool has started', async () => {
    let signal: AbortSignal | undefined
    const execute = () => new Promise(() => (signal = currentScope().signal))
    await expect(chairs({ timeout: 10, execute }).call({ count: 1 })).rejects.toMatchObject({
      code: 'tool_timeout',
    })
    expect(signal?.aborted).toBe(true)
  })

  test('cancellation ends a tool that ignores its signal', async () => {
    const run = new AbortController()
    const stuck = chairs({ execute: () => new Promise(() => run.abort('stop')) })
    await expect(withScope({ signal: run.signal }, () => stuck.call({ count: 1 }))).rejects.toBe(
      'stop',
    )
  })
})

describe('approval', () => {
  test.each([
    ['autoApprove', autoApprove(), '40 ordered'],
    ['autoDeny', autoDeny('Not today.'), failure('approval-denied', 'Not today.')],
    ['no port', undefined, failure('approval-denied', 'no approval port')],
    ['a vague answer', callbackApproval(() => 'yes' as never), failure('approval-denied')],
    ['a valid edit', editTo({ count: 4 }), '4 ordered'],
    ['an invalid edit', editTo({ count: 'four' }), failure('invalid-arguments', 'count')],
  ])('with %s', async (_, approval, outcome) => {
    const order = chairs({ needsApproval: true })
    expect(await new ToolExecutor({ approval }).execute(order, { count: 40 })).toEqual(outcome)
    expect(order.execute).toHaveBeenCalledTimes(typeof outcome === 'string' ? 1 : 0)
  })

  test('is asked only for the arguments that the rule picks', async () => {
    const order = chairs({ needsApproval: ({ count }) => count > 10 })
    expect(await order.call({ count: 1 })).toBe('1 ordered')
    expect(await order.call({ count: 11 })).toEqual(failure('approval-denied'))
  })
})

describe('guardrails', () => {
  test('block a call, and an edit of one', async () => {
    const executor = new ToolExecutor({ guardrails: [atMostTen], approval: editTo({ count: 99 }) })
    const order = chairs({ needsApproval: true })
    const blocked = failure('guardrail-blocked', 'Too many.')
    expect(await executor.execute(order, { count: 11 })).toEqual(blocked)
    expect(await executor.execute(order, { count: 1 })).toEqual(blocked)
    expect(order.execute).not.toHaveBeenCalled()
  })

  test('are refused as bare functions, which would check nothing', () => {
    expect(() => new ToolExecutor({ guardrails: [() => false] as never })).toThrow('{ before }')
  })

  test('keep a blocked output out of the result and the trace, also by throwing', async () => {
    const executor = new ToolExecutor({ guardrails: { after: () => Promise.reject('Private.') } })
    const spans: SpanRecord[] = []
    const outcome = await withScope({ onSpan: (span) => spans.push(span) }, () =>
      executor.execute(chairs(), { count: 1 }),
    )
    expect(outcome).toEqual(failure('guardrail-blocked', 'Private.'))
    expect(spans).toMatchObject([{ kind: 'tool', status: 'error', output: undefined }])
  })
})

test.each([{ maxCalls: 2 }, { maxCallsPerTool: 2 }, { maxCallsPerTool: { chairs: 2 } }])(
  'the limit %j holds for parallel calls, and for each run apart',
  async (limits) => {
    const executor = new ToolExecutor({ limits })
    const calls = ['a', 'a', 'a', 'b'].map((runId) =>
      executor.execute(chairs(), { count: 1 }, { runId }),
    )
    const ok = '1 ordered'
    expect(await Promise.all(calls)).toEqual([ok, ok, failure('run-limit-exceeded'), ok])
  },
)
