import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { latch, never } from './fixtures/latch.ts'
import { RecordingHost } from './fixtures/recording-host.ts'
import { createWorkflow, getContext, startEvent, stopEvent, workflowEvent } from './index.ts'

const start = startEvent.with('start')
const tick = workflowEvent<number>()
const countToThree = () =>
  createWorkflow().handle([tick], async ({ data }) => {
    getContext().sendEvent(data < 3 ? tick.with(data + 1) : stopEvent.with(data))
  })

describe('checkpoints', () => {
  it('fall between sequential steps, also those that send instead of returning', async () => {
    const host = new RecordingHost()
    await countToThree().run(tick.with(1), { host }).result
    expect(host.checkpoints.map(({ eventsBefore }) => eventsBefore)).toEqual([2, 3])
  })

  it('are not taken while a parent waits for its children', async () => {
    const host = new RecordingHost()
    const workflow = createWorkflow()
      .handle([startEvent], async () => {
        getContext().sendEvent(tick.with(1))
        await getContext().stream.filter(tick).take(3).toArray()
        return stopEvent.with('end')
      })
      .handle([tick], ({ data }) => (data < 3 ? tick.with(data + 1) : never()))
    await workflow.run(start, { host }).result
    expect(host.checkpoints).toEqual([])
  })

  it('hold the next step until they are stored', async () => {
    const [asked, stored] = [latch(), latch()]
    const host = new RecordingHost()
    host.checkpoint = () => (asked.open(), stored.opened)
    const run = countToThree().run(tick.with(1), { host })
    await asked.opened
    await nextTurn()
    expect(run.trace).toHaveLength(1)
    stored.open()
    expect(await run.result).toBe(3)
  })

  it('carry the count of steps across a resume', async () => {
    const host = new RecordingHost()
    await countToThree().run(tick.with(1), { host, maxSteps: 3 }).result
    const resumed = countToThree().resume(host.checkpoints[1]!.snapshot, { maxSteps: 2 })
    await expect(resumed.result).rejects.toMatchObject({ code: 'step_limit' })
  })
})

it.each(['onEvent', 'onSpan', 'checkpoint', 'remember'])(
  'fails the run when %s fails',
  async (method) => {
    const error = new Error('disk full')
    const fail = () => {
      if (method.startsWith('on')) throw error
      return Promise.reject(error)
    }
    const host = Object.assign(new RecordingHost(), { [method]: fail })
    const workflow = countToThree().handle([startEvent], async () => {
      await getContext()
        .once('key', () => 1)
        .catch(() => {})
      return tick.with(1)
    })
    await expect(workflow.run(start, { host }).result).rejects.toBe(error)
  },
)

describe('once', () => {
  const charging = (charge: () => unknown, options = {}) =>
    createWorkflow().step('charge', { accepts: [startEvent], retry: { attempts: 2 } }, async () => {
      const { once } = getContext()
      return stopEvent.with(await Promise.all([1, 2].map(() => once('charge', charge, options))))
    })
  const guarded = { ifInterrupted: () => 'unknown' }

  it('shares one call, also with a later process', async () => {
    let calls = 0
    const workflow = charging(async () => new Date(++calls))
    const host = new RecordingHost()
    const expected = [new Date(1), new Date(1)]
    expect(await workflow.run(start, { host }).result).toEqual(expected)
    const later = new RecordingHost(host.records)
    expect(await workflow.run(start, { host: later }).result).toEqual(expected)
  })

  it('tries a call that threw again', async () => {
    let calls = 0
    const workflow = charging(() => (++calls === 1 ? Promise.reject(new Error()) : calls), guarded)
    expect(await workflow.run(start, { host: new RecordingHost() }).result).toEqual([2, 2])
  })

  it('tries a call that threw again in a later process, however soon the first ended', async () => {
    const host = new RecordingHost()
    let recordsAtThrow = host.records
    const declined = createWorkflow().handle([startEvent], async () => {
      await getContext()
        .once('charge', () => Promise.reject(new Error('declined')), guarded)
        .catch(() => (recordsAtThrow = new Map(host.records)))
      return stopEvent.with(null)
    })
    await declined.run(start, { host }).result
    const later = charging(() => 'paid', guarded).run(start, {
      host: new RecordingHost(recordsAtThrow),
    })
    expect(await later.result).toEqual(['paid', 'paid'])
  })

  it('does not take a second, interrupted try for the first, which threw', async () => {
    const began = latch()
    let calls = 0
    const host = new RecordingHost()
    const charge = () => (++calls === 1 ? Promise.reject(new Error()) : (began.open(), never()))
    const run = charging(charge, guarded).run(start, { host })
    await began.opened
    run.cancel()
    const later = charging(charge, guarded).run(start, { host })
    expect(await later.result).toEqual(['unknown', 'unknown'])
  })

  it('makes a call that was cut off before it began', async () => {
    const host = new RecordingHost()
    const remember = host.remember.bind(host)
    host.remember = (key, record) => (run.cancel(), remember(key, record))
    const run = charging(() => 'first', guarded).run(start, { host })
    await nextTurn()
    const later = new RecordingHost(host.records)
    const recovered = charging(() => 'second', guarded).run(start, { host: later })
    expect(await recovered.result).toEqual(['second', 'second'])
  })

  it('does not repeat an interrupted call that has ifInterrupted', async () => {
    const began = latch()
    const host = new RecordingHost()
    const run = charging(() => (began.open(), never()), guarded).run(start, { host })
    await began.opened
    run.cancel()
    const recovered = charging(() => 'twice', guarded).run(start, { host })
    expect(await recovered.result).toEqual(['unknown', 'unknown'])
  })

  it('keeps its results in snapshots when there is no host', async () => {
    let calls = 0
    const workflow = createWorkflow().handle([tick], async ({ data }) => {
      const value = await getContext().once('key', () => ++calls)
      return data === 1 ? tick.with(2) : stopEvent.with(value)
    })
    const stepper = workflow.stepThrough(tick.with(1))
    await stepper.next()
    expect(await workflow.resume(await stepper.run.snapshot()).result).toBe(1)
  })

  it('allows a result that cannot be stored, and names it in a snapshot', async () => {
    const run = charging(() => new WeakMap()).run(start, { host: new RecordingHost() })
    await run.result
    await expect(run.snapshot()).rejects.toThrow('once.charge is an instance of WeakMap')
  })
})
