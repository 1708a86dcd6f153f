import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { currentScope, withScope } from '../core/scope.ts'
import { latch, never } from './fixtures/latch.ts'
import { RecordingHost } from './fixtures/recording-host.ts'
import {
  createWorkflow,
  getContext,
  startEvent,
  stopEvent,
  type WorkflowContext,
  workflowEvent,
} from './index.ts'
import { retryDelay } from './step.ts'

const start = startEvent.with('start')
const task = workflowEvent<number>({ name: 'task' })
const note = workflowEvent<string>({ streamOnly: true })

describe('retries', () => {
  it('end with the last error once the attempts are used up', async () => {
    let calls = 0
    const run = createWorkflow()
      .step('flaky', { accepts: [startEvent], retry: { attempts: 3, delayMs: 1 } }, () => {
        throw new Error(`failure ${++calls}`)
      })
      .run(start)
    await expect(run.result).rejects.toThrow('failure 3')
    expect(run.trace.map(({ status }) => status)).toEqual(['error', 'error', 'error'])
  })

  it('wait twice as long each time, up to a limit', () => {
    const delays = [1, 2, 3, 2000].map((n) => retryDelay({ attempts: 9, delayMs: 100 }, n))
    expect(delays).toEqual([100, 200, 400, 30_000])
  })

  it('do not double the steps that a failed attempt asked for', async () => {
    const host = new RecordingHost()
    let calls = 0
    const workflow = createWorkflow()
      .step('flaky', { accepts: [startEvent], retry: { attempts: 3 } }, () => {
        getContext().sendEvent(note.with(`try ${++calls}`), task.with(calls))
        if (calls === 1) throw new Error('once')
      })
      .handle([task], ({ data }) => stopEvent.with(`task ${data}`))
    await workflow.run(start, { host }).result
    expect(host.events).toEqual([
      { data: 'start', attempt: 0 },
      { data: 'try 1', attempt: 1 },
      { data: 'try 2', attempt: 2 },
      { data: 2, attempt: 2 },
      { data: 'task 2', attempt: 3 },
    ])
    expect(host.retries).toEqual([1])
  })

  it('let held events go when the handler reads the stream', async () => {
    const workflow = createWorkflow()
      .step('parent', { accepts: [startEvent], retry: { attempts: 2 } }, async () => {
        getContext().sendEvent(task.with(1))
        return stopEvent.with((await getContext().stream.untilEvent(note))?.data)
      })
      .handle([task], () => note.with('child'))
    expect(await workflow.run(start).result).toBe('child')
  })

  it('neither lose nor repeat collected events', async () => {
    const failed = new Set<unknown>()
    const workflow = createWorkflow()
      .handle([startEvent], () => [task.with(1), task.with(2)])
      .step('gather', { accepts: [task], numWorkers: 1, retry: { attempts: 2 } }, (event) => {
        const all = getContext().collectEvents(event, [task, task])
        if (!failed.has(event) && failed.add(event)) throw new Error('once')
        return all && stopEvent.with(all.map(({ data }) => data))
      })
    expect(await workflow.run(start).result).toEqual([1, 2])
  })
})

describe('timeouts', () => {
  it('abort an attempt and ignore what it sends afterwards', async () => {
    let first: WorkflowContext | undefined
    const options = { accepts: [startEvent], timeout: 5, retry: { attempts: 2 } }
    const run = createWorkflow()
      .step('slow', options, () => {
        if (first) {
          first.sendEvent(note.with('late'), stopEvent.with('stale'))
          return stopEvent.with('fresh')
        }
        first = getContext()
        return never()
      })
      .run(start)
    expect((await run.events.toArray()).map(({ data }) => data)).toEqual(['start', 'fresh'])
    expect(first?.signal.reason).toMatchObject({ code: 'step_timeout' })
  })

  it('end a run at the shorter of two limits, and name the step', async () => {
    const workflow = createWorkflow({ timeout: 2 ** 40 }).step('hang', { accepts: [task] }, never)
    await expect(workflow.run(task.with(1), { timeout: 20 }).result).rejects.toMatchObject({
      code: 'run_timeout',
      message: 'The run timed out after 20 ms, in the step "hang".',
    })
  })

  it.each([
    ['sync', () => task.with(1)],
    ['async', async () => task.with(1)],
  ])('are not starved by an endless %s loop', async (_, handler) => {
    const run = createWorkflow({ timeout: 20 }).handle([task], handler).run(task.with(1))
    await expect(run.result).rejects.toMatchObject({ code: 'run_timeout' })
  })
})

describe('cancellation', () => {
  it('reaches nested runs and whatever reads the scope', async () => {
    const reached = latch()
    let scope = currentScope()
    const inner = createWorkflow().step('wait', { accepts: [startEvent], timeout: 1e9 }, () => {
      scope = currentScope()
      reached.open()
      return never()
    })
    const outer = createWorkflow().handle([startEvent], async () => {
      await inner.run(start).result
    })
    const controller = new AbortController()
    const run = withScope({ runId: 'r1', uploadIds: ['u1'] }, () =>
      outer.run(start, { signal: controller.signal }),
    )
    await reached.opened
    controller.abort()
    await expect(run.result).rejects.toMatchObject({ code: 'cancelled' })
    expect(scope).toMatchObject({ runId: 'r1', uploadIds: ['u1'], signal: { aborted: true } })
    expect(run.trace.map(({ status }) => status)).toEqual(['cancelled', 'cancelled'])
  })

  it('before the first step runs none, and leaves no unhandled rejection', async () => {
    let calls = 0
    const workflow = createWorkflow().handle([startEvent], () => void calls++)
    workflow.run(start).cancel()
    workflow.run(start, { signal: AbortSignal.abort() })
    await nextTurn()
    expect(calls).toBe(0)
  })

  it('follows a stop only for steps that still run', async () => {
    const quick = () => createWorkflow().handle([startEvent], async () => stopEvent.with(1))
    const runs = [quick().run(start), quick().handle([startEvent], never).run(start)]
    await Promise.all(runs.map(({ result }) => result))
    expect(runs.map(({ signal }) => signal.aborted)).toEqual([false, true])
  })
})

it('credits an event to the attempt whose sendEvent was used', async () => {
  const host = new RecordingHost()
  let sendAsFirst: WorkflowContext['sendEvent']
  const workflow = createWorkflow()
    .handle([startEvent], () => {
      sendAsFirst = getContext().sendEvent
      return task.with(1)
    })
    .handle([task], () => {
      sendAsFirst(note.with('borrowed'))
      return stopEvent.with('end')
    })
  await workflow.run(start, { host }).result
  expect(host.events).toContainEqual({ data: 'borrowed', attempt: 1 })
})
