import { setImmediate as nextTurn } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { withFakeClock } from '../fixtures/fake-clock.ts'
import { Inbox, viaJson, WaitingHost } from '../fixtures/recording-host.ts'
import {
  createWorkflow,
  externalEvent,
  getContext,
  isFlowhostError,
  type OnceRecord,
  type Snapshot,
  startEvent,
  stopEvent,
  workflowEvent,
  type WorkflowRun,
} from '../index.ts'
import { toToken } from './token.ts'

withFakeClock()

const orders = [0, 1, 2]
const order = workflowEvent<number>({ name: 'order' })
const noted = workflowEvent<string>({ name: 'noted' })
const paid = externalEvent<number>({ name: 'paid' })

/** Each order gets a reminder, and is either paid or lapses. The result lists what was seen. */
function shop(sent: Map<number, string[]>) {
  return createWorkflow()
    .handle([startEvent], () => orders.map((id) => order.with(id)))
    .handle([order], async ({ data: id }) => {
      const { listenFor, sendEvent } = getContext()
      for (let turn = 0; turn < id; turn++) await nextTurn()
      const { url } = listenFor(paid, { timeoutMs: 30, onTimeout: noted.with(`lapsed ${id}`) })
      sent.set(id, [...(sent.get(id) ?? []), url])
      sendEvent(noted.with(`reminded ${id}`), { delayMs: 10 * id })
      await nextTurn()
    })
    .handle([paid], async ({ data }) => noted.with(`paid ${await nextTurn(data)}`))
    .handle([noted], ({ data }) => {
      const seen = getContext().store.update<string[]>('seen', (seen = []) => [...seen, data])
      // A doubled event would have time to show.
      if (seen.length === 2 * orders.length)
        getContext().sendEvent(stopEvent.with(0), { delayMs: 99 })
    })
}

const action = fc.oneof(
  { arbitrary: fc.constant({ kind: 'turn' } as const), weight: 6 },
  fc.constant({ kind: 'crash' } as const),
  fc.record({ kind: fc.constant('time' as const), ms: fc.integer({ min: 1, max: 20 }) }),
  fc.record({ kind: fc.constant('post' as const), id: fc.nat(2), isLocal: fc.boolean() }),
)

it('loses and doubles no timer or outside event, wherever the process dies', async () => {
  const tally = { paid: 0, lapsed: 0 }
  const actions = fc.array(action, { minLength: 10, maxLength: 40, size: 'max' })
  const property = fc.asyncProperty(actions, async (script) => {
    const [inbox, records] = [new Inbox(), new Map<string, OnceRecord>()]
    const sent = new Map<number, string[]>()
    const taken = new Set<number>()
    let saved: Snapshot | undefined
    let live: WorkflowRun | undefined
    let seen: string[] | undefined

    function wake() {
      const host = new WaitingHost(inbox, records)
      host.checkpoint = (take) => void (saved = viaJson(take()))
      host.pause = (snapshot) => ((saved = viaJson(snapshot)), (live = undefined))
      const options = { host, deliveries: { ...inbox.deliveries } }
      const run = saved
        ? shop(sent).resume(saved, options)
        : shop(sent).run(startEvent.with(0), options)
      run.result.then(
        () => (seen = run.store.get('seen')),
        (error) => expect(isFlowhostError(error, 'cancelled')).toBe(true),
      )
      return run
    }

    function post(id: number, isLocal: boolean) {
      const url = sent.get(id)?.[0]
      if (!url || !inbox.post(toToken(url), id)) return
      taken.add(id)
      if (isLocal && !seen) live?.deliver(url, id)
    }

    for (let step = 0; !seen; step++) {
      expect(step).toBeLessThan(1000)
      const next = script[step] ?? { kind: 'time', ms: 20 }
      live ??= wake()
      if (next.kind === 'crash') live = void live.cancel()
      else if (next.kind === 'post') post(next.id, next.isLocal)
      else await nextTurn(vi.advanceTimersByTime(next.kind === 'time' ? next.ms : 0))
    }

    const outcomes = orders.map((id) => [taken.has(id) ? 'paid' : 'lapsed', id] as const)
    const expected = outcomes.flatMap(([outcome, id]) => [`${outcome} ${id}`, `reminded ${id}`])
    expect(seen.toSorted()).toEqual(expected.sort())
    for (const urls of sent.values()) expect(new Set(urls).size).toBe(1)
    for (const [outcome] of outcomes) tally[outcome]++
  })
  await fc.assert(property, { seed: 9, numRuns: 60 })
  expect(Math.min(tally.paid, tally.lapsed)).toBeGreaterThan(20)
})
