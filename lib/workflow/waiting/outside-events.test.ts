import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { day, pass, withFakeClock } from '../fixtures/fake-clock.ts'
import { latch } from '../fixtures/latch.ts'
import { Inbox, RecordingHost, viaJson, WaitingHost } from '../fixtures/recording-host.ts'
import {
  addressOfToken,
  createWorkflow,
  externalEvent,
  getContext,
  isGenuineToken,
  type ListenOptions,
  startEvent,
  stopEvent,
  workflowEvent,
} from '../index.ts'
import { toToken } from './token.ts'

withFakeClock()

const start = startEvent.with(null)
const paid = externalEvent({ name: 'paid', schema: z.object({ cents: z.coerce.number() }) })
const lapsed = { timeoutMs: day, onTimeout: stopEvent.with('lapsed') }
const failure = (code: string, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) })

function shop(options?: ListenOptions, afterListening?: () => unknown) {
  const urls: string[] = []
  const workflow = createWorkflow({ timeout: 60_000 })
    .step('bill', { accepts: [startEvent], retry: { attempts: 2 } }, async () => {
      urls.push(getContext().listenFor(paid, options).url)
      await afterListening?.()
      getContext().state.billed = true
    })
    .step('ship', { accepts: [paid] }, ({ data }) =>
      stopEvent.with(getContext().state.billed && data),
    )
  return { workflow, urls }
}

describe('an outside event without a host', () => {
  it('is parsed, and taken once at its own URL', async () => {
    const { workflow, urls } = shop()
    const [run, other] = [workflow.run(start), workflow.run(start)]
    await pass(day)
    const [url = '', otherUrl = ''] = urls
    expect(url).toMatch(/^\/api\/events\/[\w-]{40,}$/)
    expect(run.waits).toMatchObject([{ token: toToken(url), schema: { required: ['cents'] } }])
    expect(() => run.deliver(otherUrl, { cents: 1 })).toThrow(failure('not_awaited'))
    expect(() => run.deliver(url, { cents: 'x' })).toThrow(failure('invalid_payload', 'cents:'))
    run.deliver(url, { cents: '5', extra: true })
    expect(() => run.deliver(url, { cents: 6 })).toThrow(failure('not_awaited'))
    expect(await run.result).toEqual({ cents: 5 })
    other.sendEvent(paid.with({ cents: 7 }))
    expect([other.waits, await other.result]).toEqual([[], { cents: 7 }])
  })

  it('is kept until the step that listens has returned', async () => {
    const answered = latch()
    const { workflow, urls } = shop({}, () => answered.opened)
    const run = workflow.run(start)
    await pass()
    expect(() => run.deliver(urls[0]!, null)).toThrow(failure('invalid_payload'))
    run.deliver(urls[0]!, { cents: 1 })
    expect(() => run.deliver(urls[0]!, { cents: 2 })).toThrow(failure('not_awaited'))
    await pass()
    answered.open()
    expect(await run.result).toEqual({ cents: 1 })
  })

  it('can be awaited on the stream', async () => {
    const run = createWorkflow()
      .handle([startEvent], async () => {
        const { listenFor, stream, store } = getContext()
        store.set('url', listenFor(paid).url)
        return stopEvent.with((await stream.untilEvent(paid))?.data)
      })
      .run(start)
    await pass(day)
    run.deliver(run.store.get('url', ''), { cents: 1 })
    expect(await run.result).toEqual({ cents: 1 })
  })

  it('times out with onTimeout, or else fails the run', async () => {
    const runs = [lapsed, { timeoutMs: day }].map((options) => shop(options).workflow.run(start))
    await pass(day)
    expect(await runs[0]!.result).toBe('lapsed')
    await expect(runs[1]!.result).rejects.toEqual(failure('wait_timeout', '"paid"'))
  })

  it.each([
    [{ onTimeout: stopEvent.with(1) }, 'needs timeoutMs'],
    [{ timeoutMs: 1, onTimeout: stopEvent }, 'timedOut.with(data)'],
    [{ timeout: 1 }, '"timeout"'],
  ])('refuses wrong options (%#)', async (options, text) => {
    const { result } = shop(options as ListenOptions).workflow.run(start)
    await pass()
    await expect(result).rejects.toEqual(failure('invalid_event', text))
  })

  it('counts as produced for validate', () => {
    const workflow = createWorkflow()
      .step('bill', { accepts: [startEvent], emits: [] }, () => {})
      .step('ship', { accepts: [paid], emits: [stopEvent] }, () => {})
    expect(() => workflow.validate()).not.toThrow()
  })
})

describe('a token', () => {
  it('is the same on a retry, which opens one wait', async () => {
    const { workflow, urls } = shop({}, () => urls.length === 1 && Promise.reject(new Error()))
    const run = workflow.run(start)
    await pass()
    expect([urls[1], run.waits.length]).toEqual([urls[0], 1])
  })

  it('stays with its input when parallel steps are repeated in another order', async () => {
    const order = workflowEvent<string>({ name: 'order' })
    async function urlsWhen(slow: string) {
      const run = createWorkflow({ state: () => ({ a: [], b: [] }) })
        .handle([startEvent], () => ['a', 'b', 'b'].map((name) => order.with(name)))
        .handle([order], async ({ data }) => {
          const { listenFor, state } = getContext<Record<string, string[]>>()
          if (data === slow) await nextTurn()
          state[data]!.push(listenFor(paid).url)
        })
        .handle([paid], () => {})
        .run(start, { host: new WaitingHost() })
      await run.idle()
      return run.state
    }
    const urls = await urlsWhen('a')
    expect(await urlsWhen('b')).toEqual(urls)
    expect(new Set([...urls.a, ...urls.b]).size).toBe(3)
  })

  it('is the same from one snapshot, and new in each round of a loop', async () => {
    const workflow = createWorkflow().handle([paid], () => void getContext().listenFor(paid))
    let snapshot = viaJson(await workflow.run(paid.with({ cents: 1 })).snapshot())
    const tokens: string[] = []
    for (let round = 0; round < 3; round++) {
      const deliveries = Object.fromEntries(tokens.map((token) => [token, { cents: 1 }]))
      const [run, repeat] = [0, 1].map(() => workflow.resume(snapshot, { deliveries }))
      const waits = await run!.idle()
      expect(await repeat!.idle()).toEqual(waits)
      tokens.push(...waits.map((wait) => (wait.kind === 'event' ? wait.token : '')))
      snapshot = viaJson(await run!.snapshot())
    }
    expect([tokens.length, new Set(tokens).size]).toEqual([3, 3])
  })

  it('tells a host whose it is, and cannot be altered', async () => {
    const { workflow, urls } = shop()
    const inbox = Object.assign(new Inbox(), { basePath: '/desk' })
    await workflow.run(start, { host: new WaitingHost(inbox) }).idle()
    const token = urls[0]!.slice('/desk/api/events/'.length)
    expect([addressOfToken(token), isGenuineToken(token, 'secret')]).toEqual(['run-1', true])
    const altered = [...token].map((_, at) => `${token.slice(0, at)}é${token.slice(at + 1)}`)
    const forged = [...altered, '', token.slice(1), `${token}a`, token.replace('run-1', 'run-2')]
    expect(forged.filter((text) => isGenuineToken(text, 'secret'))).toEqual([])
    expect(isGenuineToken(token, 'other')).toBe(false)
  })
})

describe('an outside event with a host', () => {
  async function paused(options?: ListenOptions) {
    const { workflow, urls } = shop(options)
    const host = new WaitingHost()
    workflow.run(start, { host })
    const { snapshot } = await host.paused()
    return { workflow, snapshot, token: toToken(urls[0]!), inbox: host.waits }
  }

  it('is checked with or without a snapshot, and not used up by that', async () => {
    const { workflow, snapshot, token } = await paused(lapsed)
    for (const saved of [snapshot, undefined]) {
      workflow.checkDelivery(saved, token, { cents: 1 })
      expect(() => workflow.checkDelivery(saved, token, 1)).toThrow(failure('invalid_payload'))
      expect(() => workflow.checkDelivery(saved, 'x', { cents: 1 })).toThrow(failure('not_awaited'))
    }
    await pass(day)
    const late = () => workflow.checkDelivery(snapshot, token, { cents: 1 })
    expect(late).toThrow(failure('not_awaited'))
  })

  it('wins over its timeout if the host took it, even where the run was not told', async () => {
    const { workflow, snapshot, token, inbox } = await paused(lapsed)
    inbox.post(token, { cents: 1 })
    await pass(2 * day)
    const runs = [inbox.deliveries, {}].map((deliveries) =>
      workflow.resume(snapshot, { host: new WaitingHost(inbox), deliveries }),
    )
    await pass()
    for (const run of runs) expect(await run.result).toEqual({ cents: 1 })
  })

  it('reaches a run that starts over, before its step has listened again', async () => {
    const { workflow, token } = await paused()
    const deliveries = { [token]: { cents: 1 } }
    const given = workflow.run(start, { host: new WaitingHost(), deliveries })
    const told = workflow.run(start, { host: new WaitingHost() })
    told.deliver(token, { cents: 2 })
    expect([await given.result, await told.result]).toEqual([{ cents: 1 }, { cents: 2 }])
  })

  it('fails the run if a payload that was taken no longer fits', async () => {
    const { workflow, snapshot, token } = await paused()
    const { result } = workflow.resume(snapshot, { deliveries: { [token]: 'old shape' } })
    await expect(result).rejects.toEqual(failure('invalid_payload'))
  })

  it('gets a new token when its snapshot continues as another run', async () => {
    const { workflow, snapshot } = await paused()
    const host = new WaitingHost(Object.assign(new Inbox(), { address: 'run-2' }))
    workflow.resume(snapshot, { host })
    expect((await host.paused()).waits).toMatchObject([{ token: expect.stringMatching(/^run-2/) }])
  })

  const listening = () =>
    createWorkflow().handle([startEvent], () => void getContext().listenFor(paid))
  it.each([
    ['its host has no `waits`', listening(), new RecordingHost()],
    ['no step accepts it', listening(), new WaitingHost()],
    [
      'it runs inside a step',
      createWorkflow().handle([startEvent], async () => void (await listening().run(start).result)),
      new WaitingHost(),
    ],
  ])('hands out no URL when %s', async (reason, workflow, host) => {
    await expect(workflow.run(start, { host }).result).rejects.toEqual(
      failure('not_pausable', reason),
    )
  })
})
