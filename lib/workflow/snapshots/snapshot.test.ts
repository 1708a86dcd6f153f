import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import type { Json } from '../../core/json.ts'
import { never } from '../fixtures/latch.ts'
import { viaJson } from '../fixtures/recording-host.ts'
import {
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  isFlowhostError,
  registerCodec,
  type Snapshot,
  startEvent,
  stopEvent,
  workflowEvent,
} from '../index.ts'

const item = workflowEvent<number>()

async function restored<T>(state: T): Promise<T> {
  const workflow = createWorkflow({ state: () => state }).handle([item], () => {})
  return workflow.resume(viaJson(await workflow.createContext().snapshot())).state
}

describe('stored values', () => {
  it('come back equal, whatever keys and types they hold', async () => {
    const anything = fc.anything({
      key: fc.constantFrom('$', 'value', '__proto__', 'toJSON', 'a', ''),
      withBigInt: true,
      withDate: true,
      withMap: true,
      withSet: true,
    })
    const property = fc.asyncProperty(anything, async (value) => {
      expect(await restored(value)).toStrictEqual(value)
    })
    await fc.assert(property, { seed: 2, numRuns: 300 })
  })

  it('stay data when they look like tags or prototypes', async () => {
    const text = '[{"$":"Date","value":0},{"__proto__":{"polluted":true}}]'
    const values = await restored<object[]>(JSON.parse(text))
    expect(JSON.stringify(values)).toBe(text)
    expect('polluted' in values[1]!).toBe(false)
  })

  it('include bytes, URLs, errors, events and event types', async () => {
    const foreign = workflowEvent<Set<number>>({ name: 'foreign', stop: true })
    const plain = [Buffer.from('a'), new Uint8Array([1]), new URL('https://a.example/')]
    const state = await restored({
      plain,
      error: new TypeError('bad'),
      type: item,
      events: [item.with(1), foreign.with(new Set([2]))],
    })
    expect(state.plain).toStrictEqual(plain)
    expect(String(state.error)).toBe('TypeError: bad')
    expect(state.type).toBe(item)
    expect(state.events.filter(item.include)).toEqual([{ data: 1 }])
    expect(state.events.filter(foreign.include)).toEqual([{ data: new Set([2]) }])
  })

  it('include classes that have a codec', async () => {
    class Basket {
      constructor(readonly items: Set<string>) {}
    }
    await expect(restored([new Basket(new Set())])).rejects.toThrow('instance of Basket')
    registerCodec({
      tag: 'test.basket',
      matches: (value) => value instanceof Basket,
      encode: (basket: Basket) => basket.items,
      decode: (items) => new Basket(items),
    })
    expect(await restored(new Basket(new Set('a')))).toStrictEqual(new Basket(new Set('a')))
  })

  it('leave out the raw part of a model response', async () => {
    const message = { role: 'assistant', content: 'hi' }
    expect(await restored([{ message, raw: new WeakMap() }, { raw: [1] }])).toEqual([
      { message, raw: null },
      { raw: [1] },
    ])
  })

  const cycle: unknown[] = []
  cycle.push({ 'a b': cycle })
  it.each([
    [cycle, 'state[0]["a b"] is a cycle'],
    [{ job: Promise.resolve() }, 'state.job is an instance of Promise'],
    [{ stray: workflowEvent().with() }, 'state.stray is an event that has no name'],
    [JSON.parse('['.repeat(999) + ']'.repeat(999)), 'levels deep'],
  ])('are refused with their path (%#)', async (state, message) => {
    await expect(restored(state)).rejects.toMatchObject({
      code: 'not_storable',
      message: expect.stringContaining(message),
    })
  })
})

describe('run.snapshot', () => {
  it('of a finished run resumes to its result', async () => {
    let calls = 0
    const workflow = createWorkflow().handle([startEvent], () => stopEvent.with(++calls))
    const run = workflow.run(startEvent.with(null))
    await run.result
    expect(await workflow.resume(viaJson(await run.snapshot())).result).toBe(1)
  })

  it('rejects when the run is cancelled in the middle of a step', async () => {
    const run = createWorkflow()
      .handle([startEvent], () => (getContext().sendEvent(item.with(1)), never()))
      .run(startEvent.with(null))
    await run.events.untilEvent(item)
    const snapshot = run.snapshot()
    run.cancel()
    await expect(snapshot).rejects.toMatchObject({ code: 'cancelled' })
  })

  it('is refused to a step of the same run, which would wait for itself', async () => {
    const workflow = createWorkflow().handle([item], async (): Promise<void> => {
      await run.snapshot()
    })
    const run = workflow.run(item.with(1))
    await expect(run.result).rejects.toThrow('its own run')
  })
})

describe('workflow.resume', () => {
  const answer = humanResponseEvent()
  const workflow = createWorkflow({ state: () => ({ map: new Map([[1n, new Date(0)]]) }) })
    .handle([startEvent], (event) => {
      getContext().store.set('event', event)
      getContext().collectEvents(event, [startEvent, item])
      return [item.with(1), humanInputEvent().with({ type: 'data-x', data: 1, response: answer })]
    })
    .handle([item], () => {})
    .handle([item, answer], () => stopEvent.with('end'))

  async function sample(): Promise<Snapshot> {
    const stepper = workflow.stepThrough(startEvent.with(undefined))
    await stepper.next()
    return stepper.run.snapshot()
  }

  /** Replaces the value that `route` leads to; each number picks one child. */
  function mutate(value: Json, [pick, ...route]: number[], replacement: Json): Json {
    const keys = typeof value === 'object' && value !== null ? Object.keys(value) : []
    if (pick === undefined || keys.length === 0) return replacement
    const key = keys[pick % keys.length]!
    const copy = viaJson(value) as Record<string, Json>
    copy[key] = mutate(copy[key]!, route, replacement)
    return copy
  }

  it('refuses another version', async () => {
    const snapshot = { ...(await sample()), version: 3 }
    expect(() => workflow.resume(snapshot)).toThrow('it has version 3')
  })

  it('refuses a damaged snapshot by name, or runs it without hanging', async () => {
    const snapshot = await sample()
    const replacement = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom('Map', 'event', 'bigint', 'codec:x', 'step-1', 'event-2', '@startEvent'),
    )
    const route = fc.array(fc.nat(), { maxLength: 8 })
    const property = fc.asyncProperty(route, replacement, async (route, replacement) => {
      try {
        await workflow.resume(mutate(snapshot, route, replacement as Json) as Snapshot).waiting()
      } catch (error) {
        const codes = ['invalid_snapshot', 'workflow_changed']
        if (!codes.some((code) => isFlowhostError(error, code))) throw error
      }
    })
    await fc.assert(property, { seed: 3, numRuns: 2000 })
  })
})
