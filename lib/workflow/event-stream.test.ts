import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import {
  createStatefulMiddleware,
  createWorkflow,
  getContext,
  startEvent,
  stopEvent,
  workflowEvent,
} from './index.ts'

const start = startEvent.with('start')
const task = workflowEvent<number>()
const done = workflowEvent<number>()
const note = workflowEvent<string>({ streamOnly: true })
const dataOf = <T>(events: { data: T }[]): T[] => events.map(({ data }) => data)

describe('run.events', () => {
  it('gives early and late readers every event in order', async () => {
    const run = createWorkflow()
      .handle([startEvent], () => {
        getContext().sendEvent(note.with('a'), note.with('b'))
        return stopEvent.with('end')
      })
      .run(start)
    const early: unknown[] = []
    for await (const { data } of run.events) early.push(data)
    expect(early).toEqual(['start', 'a', 'b', 'end'])
    expect(dataOf(await run.events.toArray())).toEqual(early)
  })

  it('delivers what came before a failure and then throws it', async () => {
    const run = createWorkflow()
      .handle([startEvent], () => {
        getContext().sendEvent(note.with('a'))
        throw new Error('broken')
      })
      .run(start)
    await run.result.catch(() => {})
    const seen: unknown[] = []
    const read = async () => {
      for await (const { data } of run.events) seen.push(data)
    }
    await expect(read()).rejects.toThrow('broken')
    expect(seen).toEqual(['start', 'a'])
  })

  it('keeps a broken or departed reader from harming the run', async () => {
    const run = createWorkflow()
      .handle([startEvent], () => nextTurn(stopEvent.with('end')))
      .run(start)
    for await (const event of run.events) if (startEvent.include(event)) break
    const broken = run.events.filter(stopEvent).forEach(() => JSON.parse('{'))
    await expect(broken).rejects.toThrow(SyntaxError)
    expect(await run.result).toBe('end')
  })

  it('keeps the order when a listener sends events', async () => {
    const run = createWorkflow().createContext()
    const seen: number[] = []
    const stop = run.events.on(task, ({ data }) => {
      if (data < 3) run.sendEvent(task.with(data + 1))
      seen.push(data)
    })
    run.sendEvent(task.with(1))
    stop()
    run.sendEvent(task.with(9))
    expect(seen).toEqual([1, 2, 3])
    expect(await run.events.take(0).toArray()).toEqual([])
  })
})

describe('a handler that waits on the stream', () => {
  const { withState, getContext } = createStatefulMiddleware(() => ({ finished: 0 }))
  const parent = () =>
    withState(createWorkflow()).handle([startEvent], async () => {
      const { sendEvent, stream, state } = getContext()
      sendEvent(task.with(1), task.with(2), task.with(3))
      const results = stream.filter(done).until(() => state.finished === 3)
      return stopEvent.with(dataOf(await results.toArray()))
    })
  const finish = ({ data }: { data: number }) => {
    getContext().state.finished++
    return done.with(data)
  }

  it('sees state as each sibling left it, whether they are sync or async', async () => {
    const slow = parent().handle([task], async (event) => finish(await nextTurn(event)))
    expect(await parent().handle([task], finish).run(start).result).toEqual([1, 2, 3])
    expect(await slow.run(start).result).toEqual([1, 2, 3])
  })

  it('goes on when its condition comes true after the last event', async () => {
    const workflow = parent()
      .handle([task], ({ data }) => done.with(data))
      .handle([done], () => void getContext().state.finished++)
    expect(await workflow.run(start).result).toEqual([1, 2, 3])
  })

  it('asks untilTrue again whatever parameters its condition declares', async () => {
    const workflow = withState(createWorkflow())
      .handle([startEvent], async () => {
        const { sendEvent, stream, state } = getContext()
        sendEvent(task.with(1))
        const hasFinished = (_reason?: string) => state.finished === 1
        return stopEvent.with(dataOf(await stream.filter(done).untilTrue(hasFinished).toArray()))
      })
      .handle([task], ({ data }) => done.with(data))
      .handle([done], () => void getContext().state.finished++)
    expect(await workflow.run(start).result).toEqual([1])
  })

  it('gets events from before it listened, and none of them twice', async () => {
    const workflow = createWorkflow()
      .handle([startEvent], async () => {
        const { sendEvent, stream } = getContext()
        const rounds: unknown[] = []
        for (const n of [1, 2]) {
          sendEvent(note.with(`round ${n}`), task.with(n))
          await nextTurn()
          for await (const { data } of stream.filter(done).take(1)) rounds.push(data)
        }
        const notes = stream.filter(note).map(({ data }) => data)
        return stopEvent.with([...rounds, ...(await notes.take(2).toArray())])
      })
      .handle([task], ({ data }) => done.with(data))
    expect(await workflow.run(start).result).toEqual([1, 2, 'round 1', 'round 2'])
  })
})

it('releases a waiting handler when its run is cancelled', async () => {
  let outcome: unknown
  const run = createWorkflow()
    .handle([startEvent], async () => {
      const { stream, sendEvent } = getContext()
      sendEvent(note.with('listening'))
      outcome = await stream.untilEvent(done).catch((error: unknown) => error)
    })
    .run(start)
  await run.events.untilEvent(note)
  run.cancel()
  await expect.poll(() => outcome).toMatchObject({ code: 'cancelled' })
})
