import { setImmediate as nextTurn } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { RecordingHost, viaJson } from './fixtures/recording-host.ts'
import {
  createStatefulMiddleware,
  createWorkflow,
  or,
  stopEvent,
  type Workflow,
  workflowEvent,
  type WorkflowEventData,
} from './index.ts'

/**
 * Step n takes events of type n (or pairs of them) and sends events of later types. Each event
 * carries a share of one token, so a lost or doubled event shows in the sum, and the run stops
 * when all shares are in.
 */
const stepPlan = fc.record({
  kind: fc.constantFrom('single', 'union', 'join', 'collect'),
  targets: fc.array(fc.nat(5), { minLength: 1, maxLength: 2 }),
  numWorkers: fc.option(fc.integer({ min: 1, max: 3 }), { nil: undefined }),
  sends: fc.boolean(),
  failsFirst: fc.boolean(),
})
const graphPlan = fc.array(stepPlan, { minLength: 1, maxLength: 5 })
const schedule = fc.array(fc.nat(3), { minLength: 1, maxLength: 12 })

type Plan = typeof graphPlan extends fc.Arbitrary<infer T> ? T : never

function build(plan: Plan, delays: number[]): { workflow: Workflow; start: WorkflowEventData } {
  const { withState, getContext } = createStatefulMiddleware(() => ({ calls: plan.map(() => 0) }))
  const workflow = withState(createWorkflow())
  const types = [...plan, 'sink'].map(() => workflowEvent<number>())
  const twins = plan.map(() => workflowEvent<number>())
  const start = workflowEvent<number>()
  const failed = new WeakSet<object>()
  let turn = 0

  const feed = (n: number, share: number): WorkflowEventData[] => {
    const kind = plan[n]?.kind ?? 'single'
    const second = kind === 'collect' ? types[n] : twins[n]
    if (kind === 'single') return [types[n]!.with(share)]
    return [types[n]!.with(share / 2), second!.with(share / 2)]
  }

  workflow.handle([start], ({ data }) => feed(0, data))
  plan.forEach(({ kind, targets, numWorkers, sends, failsFirst }, n) => {
    const [type, twin] = [types[n]!, twins[n]!]
    const accepts = kind === 'join' ? [type, twin] : kind === 'union' ? [or(type, twin)] : [type]
    const retry = failsFirst ? { attempts: 2 } : undefined
    workflow.step(`s${n}`, { accepts, numWorkers, retry }, async (...received) => {
      const { collectEvents, sendEvent, state } = getContext()
      const first = received[0]!
      const events = kind === 'collect' ? collectEvents(first, [type, type]) : received
      if (!events) return
      const share = events.reduce((sum, { data }) => sum + data, 0) / targets.length
      const output = targets.flatMap((jump) => feed(Math.min(n + 1 + jump, plan.length), share))
      if (!failsFirst || failed.has(first)) state.calls[n]!++
      if (sends) sendEvent(...output)
      for (let left = delays[turn++ % delays.length]!; left > 0; left--) await nextTurn()
      if (failsFirst && !failed.has(first) && failed.add(first)) throw new Error('first attempt')
      return sends ? undefined : output
    })
  })
  workflow.handle([types[plan.length]!], ({ data }) => {
    const { store, state } = getContext()
    const sum = store.update<number>('sum', (sum = 0) => sum + data)
    if (sum >= 1) return stopEvent.with({ sum, calls: state.calls })
  })
  return { workflow, start: start.with(1) }
}

/** What the run must give, worked out without the engine. */
function expected(plan: Plan): { sum: number; calls: number[] } {
  const feeds = plan.map((_, n): number => (n === 0 ? 1 : 0))
  const calls = plan.map(({ kind, targets }, n) => {
    const count = feeds[n]! * (kind === 'union' ? 2 : 1)
    for (const jump of targets) if (n + 1 + jump < plan.length) feeds[n + 1 + jump]! += count
    return count
  })
  return { sum: 1, calls }
}

it('loses and doubles no event, in any graph and on any schedule', async () => {
  const property = fc.asyncProperty(graphPlan, schedule, async (plan, delays) => {
    const { workflow, start } = build(plan, delays)
    expect(await workflow.run(start).result).toEqual(expected(plan))
  })
  await fc.assert(property, { seed: 4, numRuns: 200 })
})

it('gives the same result and number of events when resumed at any checkpoint', async () => {
  const property = fc.asyncProperty(graphPlan, schedule, schedule, async (plan, before, after) => {
    const host = new RecordingHost()
    const { workflow, start } = build(plan, before)
    const result = await workflow.run(start, { host }).result
    expect(host.checkpoints.length).toBeGreaterThan(0)
    for (const { snapshot, eventsBefore } of host.checkpoints) {
      const resumed = build(plan, after).workflow.resume(snapshot)
      expect(await resumed.result).toEqual(result)
      expect(eventsBefore + (await resumed.events.toArray()).length).toBe(host.events.length)
    }
  })
  await fc.assert(property, { seed: 5, numRuns: 100 })
})

it('gives the same result from a snapshot between any two steps', async () => {
  const property = fc.asyncProperty(
    graphPlan,
    schedule,
    fc.nat(20),
    async (plan, delays, steps) => {
      const { workflow, start } = build(plan, delays)
      const stepper = workflow.stepThrough(start)
      for (let taken = 0; taken < steps; taken++) await stepper.next()
      const snapshot = viaJson(await stepper.run.snapshot())
      stepper.run.cancel()
      expect(await build(plan, delays).workflow.resume(snapshot).result).toEqual(expected(plan))
    },
  )
  await fc.assert(property, { seed: 6, numRuns: 100 })
})
