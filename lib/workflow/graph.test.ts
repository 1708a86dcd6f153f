import { describe, expect, it } from 'vitest'
import {
  createWorkflow,
  drawAllFlows,
  drawExecution,
  humanInputEvent,
  humanResponseEvent,
  startEvent,
  stopEvent,
  workflowEvent,
} from './index.ts'

const yes = workflowEvent({ name: 'yes' })
const no = workflowEvent({ name: 'no' })
const branching = () =>
  createWorkflow()
    .step('choose', { accepts: [startEvent], emits: [yes, no] }, () => yes.with())
    .step('agree', { accepts: [yes], emits: [stopEvent] }, () => stopEvent.with(true))
    .step('refuse', { accepts: [no], emits: [stopEvent] }, () => stopEvent.with(false))

function arrowsOf(mermaid: string): string[] {
  const labels = new Map([...mermaid.matchAll(/(n\d+)\(?\["(.*)"/g)].map((m) => [m[1], m[2]]))
  return [...mermaid.matchAll(/(n\d+) --> (n\d+)/g)].map(
    ([, from, to]) => `${labels.get(from)}>${labels.get(to)}`,
  )
}

describe('drawings', () => {
  const taken = ['startEvent>choose', 'choose>yes', 'yes>agree', 'agree>stopEvent']

  it('show every declared flow', () => {
    const all = [...taken, 'choose>no', 'no>refuse', 'refuse>stopEvent']
    expect(arrowsOf(drawAllFlows(branching())).sort()).toEqual(all.sort())
  })

  it('show only the way that a run took, across a resume', async () => {
    const stepper = branching().stepThrough(startEvent.with(null))
    await stepper.next()
    const run = branching().resume(await stepper.run.snapshot())
    await run.result
    expect(arrowsOf(drawExecution(run))).toEqual(taken)
    expect(drawExecution(run)).not.toContain('refuse')
  })

  it('keep labels from becoming Mermaid or HTML', () => {
    const workflow = createWorkflow().step('予"]\n<b>`%%', { accepts: [yes] }, () => {})
    expect(drawAllFlows(workflow).split('\n')).toEqual([
      'flowchart TD',
      '  n0(["yes"])',
      '  n1["予#34;#93;#10;#60;b#62;#96;#37;#37;"]',
      '  n0 --> n1',
    ])
  })
})

describe('validate', () => {
  it('names every fault', () => {
    const workflow = createWorkflow()
      .step('last', { accepts: [no], emits: [] }, () => {})
      .step('first', { accepts: [startEvent], emits: [yes] }, () => {})
    expect(() => workflow.validate()).toThrow(
      '"no" is consumed by "last" but never produced; "yes" is produced by "first" but never consumed; no step emits a stop event.',
    )
    expect(() => createWorkflow().validate()).toThrow('no steps')
  })

  it('accepts custom starts, questions and stream-only events', () => {
    const emits = [humanInputEvent(), workflowEvent({ streamOnly: true })]
    const workflow = createWorkflow({ stop: no })
      .step('ask', { accepts: [yes], emits }, () => {})
      .step('end', { accepts: [humanResponseEvent()], emits: [no] }, () => {})
    expect(() => workflow.validate()).not.toThrow()
  })

  it('assumes that a step with no emits may send anything', () => {
    const workflow = createWorkflow()
      .handle([startEvent], () => {})
      .handle([yes], () => {})
    expect(() => workflow.validate()).not.toThrow()
  })
})
