import { describe, expect, it, vi } from 'vitest'
import { day, pass, withFakeClock } from '../fixtures/fake-clock.ts'
import { latch, never } from '../fixtures/latch.ts'
import { Inbox, RecordingHost, viaJson, WaitingHost } from '../fixtures/recording-host.ts'
import {
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  startEvent,
  stopEvent,
  type Timing,
  workflowEvent,
} from '../index.ts'
import { startTimer } from '../timers.ts'

withFakeClock()

const start = startEvent.with(null)
const wake = workflowEvent<string>({ name: 'wake' })
const answer = humanResponseEvent<string>({ name: 'answer' })
const question = { type: 'data-ask', data: null, response: answer }
const ask = humanInputEvent<null>({ name: 'ask' })
const failure = (code: string, text: string) => ({ code, message: expect.stringContaining(text) })

const sleeper = (timing: Timing, options = {}) =>
  createWorkflow(options)
    .step('sleep', { accepts: [startEvent] }, () => getContext().sendEvent(wake.with('up'), timing))
    .step('wake', { accepts: [wake] }, () => stopEvent.with(Date.now()))

describe('a timer', () => {
  it.each([
    [{ delayMs: 30 * day }, 30 * day],
    [{ delayMs: 0.5 }, 1],
    [{ at: new Date(5000) }, 5000],
    [{ at: 5000 }, 5000],
    [{ at: '1970-01-01T01:00:05+01:00' }, 5000],
  ])('fires at its time, and no timeout counts the wait (%o)', async (timing, dueAt) => {
    const run = sleeper(timing, { timeout: 60_000 }).run(start)
    expect(await run.idle()).toEqual([{ id: 'wait-1', kind: 'timer', label: 'wake', dueAt }])
    await pass(dueAt - 1)
    expect(run.waits).toHaveLength(1)
    await pass(1)
    expect(await run.result).toBe(dueAt)
    expect(vi.getTimerCount()).toBe(0)
  })

  it.each([{ delayMs: -5 }, { at: new Date(-day) }])('fires now for %o', async (timing) => {
    const run = sleeper(timing).run(start)
    await pass()
    expect(await run.result).toBe(0)
  })

  it.each([
    [{ delayMs: NaN }, 'delayMs'],
    [{ delayMs: Infinity }, 'delayMs'],
    [{ delayMs: '5' }, 'delayMs'],
    [{ delay: 5 }, '"delay"'],
    [{}, 'either delayMs or at'],
    [{ delayMs: 1, at: 1 }, 'either delayMs or at'],
    [{ at: new Date(NaN) }, 'expected a Date'],
    [{ at: '2030-01-01T09:00:00' }, 'zone'],
  ])('is refused for %o', async (timing, text) => {
    const { result } = sleeper(timing as Timing).run(start)
    await expect(result).rejects.toMatchObject(failure('invalid_event', text))
  })

  it('fires in order of time and then of sending, while a step still runs', async () => {
    const seen: string[] = []
    const run = createWorkflow()
      .handle([startEvent], () => {
        const { sendEvent } = getContext()
        sendEvent(stopEvent.with('watchdog'), { delayMs: 30 })
        sendEvent(wake.with('c'), { delayMs: 20 })
        for (const name of 'ab') sendEvent(wake.with(name), { delayMs: 10 })
        return never()
      })
      .handle([wake], ({ data }) => void seen.push(data))
      .run(start, { host: new WaitingHost() })
    for (let step = 0; step < 3; step++) await pass(10)
    expect([await run.result, ...seen]).toEqual(['watchdog', 'a', 'b', 'c'])
  })

  it('is not doubled by a retry, and ends with a cancelled run', async () => {
    let attempts = 0
    const run = createWorkflow()
      .step('flaky', { accepts: [startEvent], retry: { attempts: 3 } }, () => {
        getContext().sendEvent(wake.with('up'), { delayMs: day })
        if (++attempts < 2) throw new Error()
      })
      .run(start)
    await pass()
    expect(run.waits).toHaveLength(1)
    run.cancel()
    expect(vi.getTimerCount()).toBe(0)
  })

  it('keeps its time across a snapshot', async () => {
    const run = sleeper({ delayMs: day }).run(start)
    await run.idle()
    const snapshot = viaJson(await run.snapshot())
    run.cancel()
    await pass(day / 2)
    const resumed = sleeper({ delayMs: day }).resume(snapshot)
    await pass(day / 2)
    expect(await resumed.result).toBe(day)
    const gone = () => createWorkflow().checkSnapshot(snapshot)
    expect(gone).toThrow('the step "wake" is gone')
  })

  it('does not make run.waiting() give up on a question that comes after it', async () => {
    const run = createWorkflow()
      .handle([startEvent], () => getContext().sendEvent(ask.with(question), { delayMs: 50 }))
      .run(start)
    const waiting = run.waiting()
    await pass(50)
    expect(await waiting).toHaveLength(1)
  })
})

describe('timers that fell due while the run was away', () => {
  async function resumeLate(remind: () => Promise<void>) {
    const workflow = createWorkflow({ state: () => ({ reminded: false }) })
      .handle([startEvent], () => {
        getContext().sendEvent(stopEvent.with('gave up'), { delayMs: 2 * day })
        getContext().sendEvent(wake.with('remind'), { delayMs: day })
      })
      .handle([wake], async () => {
        await remind()
        getContext().state.reminded = true
      })
    const host = new WaitingHost()
    workflow.run(start, { host })
    const { snapshot } = await host.paused()
    vi.setSystemTime(3 * day)
    return workflow.resume(snapshot, { host: new WaitingHost() })
  }

  it('fire one after the other', async () => {
    const sent = latch()
    const run = await resumeLate(() => sent.opened)
    await pass(500)
    sent.open()
    await pass(1)
    expect([await run.result, run.state.reminded]).toEqual(['gave up', true])
  })

  it('wait no more than a second for a step that hangs', async () => {
    const run = await resumeLate(never)
    await pass(1000)
    expect(await run.result).toBe('gave up')
  })
})

describe('a timer with a host', () => {
  it('pauses the run, also after a resume that came too soon', async () => {
    const workflow = sleeper({ delayMs: day, label: 'Cooling off' })
    const [first, early] = [new WaitingHost(), new WaitingHost()]
    workflow.run(start, { host: first })
    const { snapshot, waits } = await first.paused()
    expect(waits).toEqual([{ id: 'wait-1', kind: 'timer', label: 'Cooling off', dueAt: day }])
    workflow.resume(snapshot, { host: early })
    expect((await early.paused()).waits).toEqual(waits)
    await pass()
    expect(vi.getTimerCount()).toBe(0)
  })

  it.each([
    ['is within stayMs', () => new WaitingHost(Object.assign(new Inbox(), { stayMs: 500 }))],
    ['knows nothing of waits', () => new RecordingHost()],
  ])('is awaited in memory after a checkpoint if the host %s', async (_, createHost) => {
    const host = createHost()
    const run = sleeper({ delayMs: 500 }).run(start, { host })
    await run.idle()
    const recovered = sleeper({ delayMs: 500 }).resume(host.checkpoints[0]!.snapshot)
    await pass(500)
    expect([await run.result, await recovered.result]).toEqual([500, 500])
  })

  it('does not hide for long that a handler awaits an answer on the stream', async () => {
    const { result } = createWorkflow()
      .handle([startEvent], async () => {
        getContext().sendEvent(wake.with('remind'), { delayMs: day })
        getContext().sendEvent(ask.with(question))
        await getContext().stream.untilEvent(answer)
      })
      .run(start, { host: new WaitingHost() })
    await pass(2000)
    await expect(result).rejects.toMatchObject(failure('not_pausable', 'waits on the stream'))
  })

  it('frees a handler that awaits it on the stream', async () => {
    const run = createWorkflow()
      .handle([startEvent], async () => {
        getContext().sendEvent(wake.with('up'), { delayMs: 5000 })
        return stopEvent.with((await getContext().stream.untilEvent(wake))?.data)
      })
      .run(start, { host: new WaitingHost() })
    await pass(5000)
    expect(await run.result).toBe('up')
  })
})

describe('a deadline', () => {
  const no = answer.with({ type: 'data-human_response', data: 'no' })
  const asking = (...questions: ReturnType<typeof ask.with>[]) =>
    createWorkflow()
      .handle([startEvent], () => questions)
      .handle([answer], ({ data }) => void getContext().store.set(data.data, Date.now()))

  it('closes its own question and no other', async () => {
    const timed = humanInputEvent<null>({ timeoutMs: day, onTimeout: no })
    const run = asking(ask.with(question), timed.with(question)).run(start)
    expect(await run.idle()).toMatchObject([{ kind: 'deadline', questionId: 'question-2' }])
    await pass(day)
    expect(run.store.get('no')).toBe(day)
    expect(run.questions.map(({ id }) => id)).toEqual(['question-1'])
  })

  it('ends with the answer', async () => {
    const run = asking(ask.with({ ...question, timeoutMs: 10 }), ask.with(question)).run(start)
    await run.waiting()
    await run.answer('question-1', 'yes')
    await pass()
    expect([run.waits, vi.getTimerCount()]).toEqual([[], 0])
  })

  it('fails the run when there is no onTimeout', async () => {
    const run = asking(ask.with({ ...question, timeoutMs: 10 })).run(start)
    await pass(10)
    await expect(run.result).rejects.toMatchObject(failure('wait_timeout', '"data-ask"'))
  })

  it('refuses a late answer, but yields to one that the host took in time', async () => {
    const timed = ask.with({ ...question, timeoutMs: 10, onTimeout: no })
    const workflow = asking(timed, ask.with(question))
    const host = new WaitingHost()
    workflow.run(start, { host })
    const { snapshot } = await host.paused()
    await workflow.checkAnswer(snapshot, 'question-1', 'yes')
    await pass(10)
    await expect(workflow.checkAnswer(snapshot, 'question-1', 'yes')).rejects.toThrow('is up')
    const run = workflow.resume(snapshot, { answers: { 'question-1': 'yes' } })
    await pass(2000)
    expect([run.store.get('yes'), run.store.get('no')]).toEqual([10, undefined])
  })

  it('fails clearly with a host that would never wake the run', async () => {
    const workflow = asking(ask.with({ ...question, timeoutMs: 10 }))
    const { result } = workflow.run(start, { host: new RecordingHost() })
    await expect(result).rejects.toMatchObject(failure('not_pausable', 'no `waits`'))
  })
})

it('does not cut a timeout or a retry delay down to 2^31 ms', async () => {
  const action = vi.fn()
  startTimer(60 * day, action)
  await pass(60 * day - 1)
  expect(action).not.toHaveBeenCalled()
  await pass(1)
  expect(action).toHaveBeenCalledOnce()
})
