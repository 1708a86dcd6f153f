import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { warningsForTest } from '../../test/warnings-for-test.ts'
import {
  createStatefulMiddleware,
  createWorkflow,
  getContext,
  isWorkflow,
  or,
  startEvent,
  stopEvent,
  withSnapshot,
  WorkflowEvent,
  workflowEvent,
} from './index.ts'

const start = startEvent.with('start')
const number = workflowEvent<number>({ name: 'number' })
const word = workflowEvent<string>({ name: 'word' })

describe('steps', () => {
  it('loop through a union until one stops', async () => {
    const workflow = createWorkflow().handle([or(startEvent, number)], (event) => {
      const count = number.include(event) ? Number(event.data) : 0
      return count < 5 ? number.with(count + 1) : stopEvent.with(count)
    })
    expect(await workflow.run(start).result).toBe(5)
  })

  it('get one event for each entry of a join, and nothing else', async () => {
    const workflow = createWorkflow()
      .handle([startEvent], () => [word.with('a'), number.with(1)])
      .handle([number, word], (...events) => stopEvent.with(events.map(({ data }) => data)))
    expect(await workflow.run(start).result).toEqual([1, 'a'])
  })

  it('fan out to at most numWorkers, and fan in with repeated types', async () => {
    const doubled = workflowEvent<number>()
    const wanted = Array.from({ length: 1000 }, () => doubled)
    let active = 0
    let peak = 0
    const workflow = createWorkflow()
      .handle([startEvent], () => wanted.map((_, n) => number.with(n)))
      .step('double', { accepts: [number], numWorkers: 4 }, async ({ data }) => {
        peak = Math.max(peak, ++active)
        await nextTurn()
        active--
        return doubled.with(data * 2)
      })
      .handle([doubled], (event) => {
        const all = getContext().collectEvents(event, wanted)
        return all && stopEvent.with(all.map(({ data }) => data))
      })
    expect(await workflow.run(start).result).toEqual(wanted.map((_, n) => n * 2))
    expect(peak).toBe(4)
  })

  it('collect in the order asked for, and keep the surplus for the next set', async () => {
    const sets: unknown[] = []
    const workflow = createWorkflow()
      .handle([startEvent], () => [number.with(1), number.with(2), word.with('a'), word.with('b')])
      .handle([or(number, word)], (event) => {
        const set = getContext().collectEvents(event, [word, number])
        if (set && sets.push(set.map(({ data }) => data).join('')) === 2)
          return stopEvent.with(sets)
      })
    expect(await workflow.run(start).result).toEqual(['a1', 'b2'])
  })

  it('reach one step with sendTo, and none with writeEventToStream', async () => {
    const workflow = createWorkflow()
      .handle([startEvent], () => {
        getContext().writeEventToStream(number.with(1))
        getContext().sendTo('right', number.with(2))
      })
      .step('left', { accepts: [number] }, () => stopEvent.with('left'))
      .step('right', { accepts: [number] }, ({ data }) => stopEvent.with(`right ${data}`))
    const events = await workflow.run(start).events.toArray()
    expect(events.map(({ data }) => data)).toEqual(['start', 1, 2, 'right 2'])
  })

  it('fail when sendTo names a step that is missing or takes other events', async () => {
    const workflow = createWorkflow().step('only', { accepts: [word] }, ({ data }) =>
      getContext().sendTo(data, number.with(1)),
    )
    await expect(workflow.run(word.with('other')).result).rejects.toThrow('no such step')
    await expect(workflow.run(word.with('only')).result).rejects.toThrow('does not accept')
  })

  it('can be overridden for later runs', async () => {
    const workflow = createWorkflow().step('answer', { accepts: [word] }, () => stopEvent.with(1))
    const before = workflow.run(word.with('a'))
    workflow.override('answer', ({ data }) => stopEvent.with(data))
    expect([await before.result, await workflow.run(word.with('a')).result]).toEqual([1, 'a'])
    expect(() => workflow.override('anser', () => {})).toThrow('The steps are: "answer"')
  })

  it.each([
    [{ accepts: [] }, 'must accept'],
    [{ accepts: [word], numWorkers: 0 }, 'numWorkers'],
    [{ accepts: [word], timeout: NaN }, 'timeout'],
    [{ accepts: [word], retry: { attempts: 1.5 } }, 'retry.attempts'],
    [{ accepts: [word], retry: { attempts: 2, delayMs: -1 } }, 'retry delays'],
  ])('are refused with bad options (%#)', (options, message) => {
    expect(() => createWorkflow().step('bad', options, () => {})).toThrow(message)
  })

  it('are refused when their name is taken', () => {
    const workflow = createWorkflow().handle([word], () => {})
    expect(() => workflow.step('step-1', { accepts: [word] }, () => {})).toThrow('already')
  })
})

describe('events', () => {
  it('are the same when their names are, and only then', () => {
    expect(number.include(workflowEvent<number>({ name: 'number' }).with(1))).toBe(true)
    const labelled = () => workflowEvent({ debugLabel: 'twin' })
    expect(labelled().include(labelled().with())).toBe(false)
    expect([null, 1, { data: 1 }].some(number.include)).toBe(false)
  })

  it('are checked against their schema when sent or returned', async () => {
    const order = workflowEvent({ name: 'order', schema: z.object({ count: z.number().min(1) }) })
    const workflow = createWorkflow().handle([startEvent], () => order.with({ count: 0 }))
    for (const event of [start, order.with({ count: 0 })]) {
      await expect(workflow.run(event).result).rejects.toMatchObject({
        code: 'invalid_event',
        message: expect.stringContaining('"order" is not valid: count:'),
      })
    }
  })

  it('reach the stream as instances of a class', async () => {
    class Progress extends WorkflowEvent<number> {}
    const workflow = createWorkflow().handle([word], () => [new Progress(50), stopEvent.with(1)])
    const events = await workflow.run(word.with('a')).events.toArray()
    expect(events.find((event) => event instanceof Progress)?.data).toBe(50)
  })

  it('cannot be made by hand', async () => {
    await expect(createWorkflow().run({ data: 1 }).result).rejects.toThrow('someEvent.with(data)')
  })

  it('end the run when the workflow names them as its stop', async () => {
    const workflow = createWorkflow({ stop: word }).handle([startEvent], () => word.with('end'))
    expect(await workflow.run(start).result).toBe('end')
  })
})

describe('state and store', () => {
  it('belong to one run, though runs share the workflow', async () => {
    const { withState, getContext } = createStatefulMiddleware(() => ({ seen: [] as string[] }))
    const workflow = withSnapshot(withState(createWorkflow())).handle([word], async ({ data }) => {
      const { state, store } = getContext()
      state.seen.push(data)
      store.update<string>('text', (text = '') => text + data)
      await nextTurn()
      return stopEvent.with([state.seen, store.get('text'), store.get('unset', 0)])
    })
    const results = await Promise.all(['a', 'b'].map((id) => workflow.run(word.with(id)).result))
    expect(results).toEqual([
      [['a'], 'a', 0],
      [['b'], 'b', 0],
    ])
    expect([isWorkflow(workflow), isWorkflow({ run() {} })]).toEqual([true, false])
  })

  it('lose no async update', async () => {
    const workflow = createWorkflow().handle([startEvent], async () => {
      const { store } = getContext()
      const add = () => store.update<number>('n', (n = 0) => nextTurn(n + 1))
      return stopEvent.with(await Promise.all([add(), add(), add()]))
    })
    expect(await workflow.run(start).result).toEqual([1, 2, 3])
  })

  it('are out of reach outside a step', () => {
    expect(getContext).toThrow('only inside a step')
  })
})

it('takes events from outside through createContext, also after a snapshot', async () => {
  const { withState, getContext } = createStatefulMiddleware((total: number) => ({ total }))
  const workflow = withState(createWorkflow()).handle([number], ({ data }) =>
    word.with(`total ${(getContext().state.total += data)}`),
  )
  const { sendEvent, stream, snapshot } = workflow.createContext(10)
  for (const total of ['total 11', 'total 12']) {
    await nextTurn()
    sendEvent(number.with(1))
    expect((await stream.until(word).toArray()).map(({ data }) => data)).toEqual([1, total])
  }

  const resumed = workflow.resume(await snapshot())
  await nextTurn()
  resumed.sendEvent(number.with(3))
  expect((await resumed.stream.untilEvent(word))?.data).toBe('total 15')
})

it('prints each step when verbose', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  await createWorkflow({ verbose: true })
    .step('greet', { accepts: [word] }, () => stopEvent.with(1))
    .run(word.with('hi')).result
  expect(log.mock.calls).toEqual([
    ['Running step greet on word'],
    ['Step greet produced stopEvent'],
  ])
})

it('warns of options that have no effect', () => {
  const warnings = warningsForTest()
  const options = { accepts: [workflowEvent({ label: 'x' } as object)], retries: 3 }
  createWorkflow({ timeoutMs: 1 } as object).step('one', options, () => {})
  const advised = warnings.map((warning) => /Did you mean "(\w+)"/.exec(warning)?.[1])
  expect(advised).toEqual(['debugLabel', 'timeout', 'retry'])
})
