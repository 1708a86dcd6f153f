import { describe, expect, it } from 'vitest'
import format1 from '../fixtures/format-1-snapshots.json'
import { helpDesk, type HelpDeskOptions } from '../fixtures/help-desk.ts'
import { never } from '../fixtures/latch.ts'
import { RecordingHost, viaJson } from '../fixtures/recording-host.ts'
import {
  createWorkflow,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  or,
  type Snapshot,
  startEvent,
  stopEvent,
  type Workflow,
  workflowEvent,
} from '../index.ts'
import { codeDigest } from './source-digest.ts'

const start = startEvent.with(null)
const answers = { 'question-1': 'yes' }
const answer = humanResponseEvent({ name: 'answer' })
const ask = () => humanInputEvent().with({ type: 'data-ask', data: null, response: answer })
const asking = () => createWorkflow().step('ask', { accepts: [startEvent] }, ask)
const refusal = (text: string) =>
  expect.objectContaining({ code: 'workflow_changed', message: expect.stringContaining(text) })

async function afterFirstStep(workflow: Workflow): Promise<Snapshot> {
  const stepper = workflow.stepThrough(start)
  await stepper.next()
  return viaJson(await stepper.run.snapshot())
}

async function waiting(workflow: Workflow): Promise<Snapshot> {
  const run = workflow.run(start)
  await run.waiting()
  return viaJson(await run.snapshot())
}

describe('a saved run', () => {
  it('follows its unnamed handler to another position, and so does its drawing', async () => {
    const moved = helpDesk({ order: ['extra', 'erase', 'refund', 'check', 'open'] })
    const run = moved.resume(await waiting(helpDesk()), { answers })
    expect(await run.result).toBe('refunded')
    const taken = run.graph().nodes.filter(({ kind, taken }) => kind === 'step' && taken)
    expect(taken.map(({ label }) => label)).toEqual(['step-3', 'step-4', 'step-5'])
  })

  it('outlives naming its events, or else its steps', async () => {
    const named = helpDesk({ namesSteps: true, namesEvents: true })
    for (const before of [{ namesSteps: true }, { namesEvents: true }]) {
      expect(await named.resume(await waiting(helpDesk(before)), { answers }).result).toBe(
        'refunded',
      )
    }
  })

  it('is refused when two handlers have traded their named events', async () => {
    const other = humanResponseEvent({ name: 'other' })
    const [refund, erase] = [() => stopEvent.with('refunded'), () => stopEvent.with('erased')]
    const snapshot = await waiting(asking().handle([answer], refund).handle([other], erase))
    const traded = asking().handle([answer], erase).handle([other], refund)
    expect(() => traded.checkSnapshot(snapshot)).toThrow(refusal('unnamed step "step-2"'))
  })

  it('is refused when closures that look alike trade places in one file', async () => {
    const build = (order: string[]) => {
      const events = { charge: workflowEvent(), ship: workflowEvent() }
      const workflow = createWorkflow().handle([startEvent], () => events.charge.with())
      for (const name of order as (keyof typeof events)[]) {
        workflow.handle([events[name]], () => stopEvent.with(name))
      }
      return workflow
    }
    const snapshot = await afterFirstStep(build(['charge', 'ship']))
    expect(await build(['charge', 'ship']).resume(snapshot).result).toBe('charge')
    expect(() => build(['ship', 'charge']).resume(snapshot)).toThrow(refusal('cannot be told'))
  })

  it('keeps apart the unnamed events of one step, or is refused', async () => {
    const build = ({ swapped = false, extra = false }) => {
      const [yes, no] = [workflowEvent(), workflowEvent()]
      const workflow = createWorkflow()
      if (extra) workflow.handle([workflowEvent()], () => {})
      return workflow
        .step('begin', { accepts: [startEvent] }, () => yes.with())
        .step('decide', { accepts: [swapped ? or(no, yes) : or(yes, no)] }, (event) =>
          stopEvent.with(yes.include(event)),
        )
    }
    const snapshot = await afterFirstStep(build({}))
    expect(await build({ extra: true }).resume(snapshot).result).toBe(true)
    expect(() => build({ swapped: true }).resume(snapshot)).toThrow(refusal('unnamed event'))
  })

  it('fills a join whose named entries changed places', async () => {
    const joined = asking().step('join', { accepts: [startEvent, answer] }, () => {})
    const swapped = asking().step('join', { accepts: [answer, startEvent] }, (first, second) =>
      stopEvent.with([first.data.data, second.data]),
    )
    expect(await swapped.resume(await waiting(joined), { answers }).result).toEqual(['yes', null])
  })

  it('is refused when a join has come to need an event that it has passed', async () => {
    const snapshot = await waiting(asking().step('end', { accepts: [answer] }, () => {}))
    const joined = asking().step('end', { accepts: [startEvent, answer] }, () => {})
    expect(() => joined.checkSnapshot(snapshot)).toThrow(refusal('now waits for "startEvent"'))
  })

  it.each([undefined, 'paid'])('is refused when a later step is gone (%s)', async (name) => {
    const paid = workflowEvent({ name })
    const paying = () =>
      asking().step('pay', { accepts: [answer], emits: [paid] }, () => paid.with())
    const snapshot = await waiting(paying().step('ship', { accepts: [paid] }, () => {}))
    expect(() => paying().checkSnapshot(snapshot)).toThrow(refusal('no step accepts'))
  })

  it('continues when a step that it has passed is gone', async () => {
    const end = (workflow: Workflow) =>
      workflow.step('end', { accepts: [answer] }, () => stopEvent.with('end'))
    const snapshot = await waiting(end(asking()))
    expect(await end(createWorkflow()).resume(snapshot, { answers }).result).toBe('end')
  })

  it('gets back from once the unnamed event that it stored there', async () => {
    const build = (order: ('refund' | 'erase')[]) => {
      const events = { refund: workflowEvent(), erase: workflowEvent() }
      const workflow = createWorkflow()
      for (const name of order) {
        workflow.step(name, { accepts: [events[name]] }, () => stopEvent.with(name))
      }
      return workflow.handle([startEvent], () =>
        getContext().once('choose', () => events[order[0]!].with()),
      )
    }
    const host = new RecordingHost()
    await build(['refund', 'erase']).run(start, { host }).result
    expect(await build(['erase', 'refund']).run(start, { host }).result).toBe('refund')
  })

  it('remembers without a host that a call in once was cut off', async () => {
    const charge = (action: () => unknown) =>
      getContext().once('charge', action, { ifInterrupted: () => 'unknown' })
    const options = { accepts: [startEvent], timeout: 20, retry: { attempts: 2 } } as const
    const workflow = createWorkflow()
      .step('try', options, async () => (await charge(never), ask()))
      .step('again', { accepts: [answer] }, async () => stopEvent.with(await charge(() => 'twice')))
    expect(await workflow.resume(await waiting(workflow), { answers }).result).toBe('unknown')
  })
})

it('lets checkState refuse a run before an answer is used', async () => {
  const staffed = (agent: string) =>
    createWorkflow({
      state: () => ({ agent }),
      checkState(state) {
        if (state.agent !== agent) throw new Error(`there is no agent "${state.agent}".`)
      },
    })
      .step('ask', { accepts: [startEvent] }, ask)
      .step('end', { accepts: [answer] }, () => stopEvent.with('end'))
  const snapshot = await waiting(staffed('Ann'))
  const refused = refusal('saved: there is no agent "Ann". Start')
  staffed('Ann').checkSnapshot(snapshot)
  expect(() => staffed('Bob').checkSnapshot(snapshot)).toThrow(refused)
  expect(() => staffed('Bob').resume(snapshot, { answers })).toThrow(refused)
  await expect(staffed('Bob').checkAnswer(snapshot, 'question-1', 'yes')).rejects.toEqual(refused)
})

it('does not let an async checkState pass unheard', async () => {
  const workflow = createWorkflow({ checkState: () => Promise.reject(new Error('No.')) })
  const snapshot = await workflow.createContext().snapshot()
  expect(() => workflow.checkSnapshot(snapshot)).toThrow('must not be async')
})

describe('a snapshot of format 1', () => {
  const written = {
    unnamed: {},
    labelled: { labels: true },
    namedEvents: { namesEvents: true },
    namedSteps: { namesSteps: true },
  }
  const resume = (name: keyof typeof written, order?: HelpDeskOptions['order']) =>
    helpDesk({ ...written[name], order }).resume(format1[name] as Snapshot, { answers })

  it.each(['unnamed', 'labelled', 'namedEvents', 'namedSteps'] as const)(
    'continues in unchanged code (%s)',
    async (name) => expect(await resume(name).result).toBe('refunded'),
  )

  it.each(['namedEvents', 'namedSteps'] as const)('follows names (%s)', async (name) => {
    expect(await resume(name, ['extra', 'erase', 'refund', 'open']).result).toBe('refunded')
  })

  it('is refused where only positions are left to go by, and they may have moved', () => {
    const inserted = () => resume('unnamed', ['open', 'check', 'extra', 'refund', 'erase'])
    expect(inserted).toThrow(refusal('unnamed step "step-3"'))
    expect(() => resume('labelled', ['open', 'refund', 'check', 'erase'])).toThrow(
      refusal('step-3'),
    )
  })
})

it('knows a handler again after formatting and comments, but not after an edit', () => {
  const digestOf = (source: string) => codeDigest(new Function(`return ${source}`)())
  const plain = digestOf(`e=>send("http://a",e.data)`)
  expect(digestOf(`(e) => // why\n  send(\n'http://a', /* what */ e\n.data,\n)`)).toBe(plain)
  expect(digestOf(`e=>send("http://b",e.data)`)).not.toBe(plain)
  expect(digestOf(`e=>send("http://a",!e.data)`)).not.toBe(plain)
})
