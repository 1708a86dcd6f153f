import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { countingWorkflow } from '../fixtures/counting-workflow.ts'
import { RecordingHost } from '../fixtures/recording-host.ts'
import {
  createWorkflow,
  getContext,
  startEvent,
  stepInput,
  stopEvent,
  workflowEvent,
} from '../index.ts'

const line = workflowEvent({ name: 'line', schema: z.object({ n: z.number(), on: z.date() }) })
const priced = workflowEvent<number>({ name: 'priced' })
const workflow = createWorkflow()
  .step('split', { accepts: [startEvent] }, ({ data }) =>
    [1, 2, 3].map((n) => line.with({ n: n * Number(data), on: new Date(100) })),
  )
  .step('price', { accepts: [line], numWorkers: 2 }, async ({ data }) =>
    priced.with(await nextTurn(data.n + data.on.getTime())),
  )
  .step('add', { accepts: [priced] }, (event) => {
    const all = getContext().collectEvents(event, [priced, priced, priced])
    if (all) return stopEvent.with(all.reduce((sum, { data }) => sum + data, 0))
  })

function pointOf({ spans, checkpoints }: RecordingHost, step: string, nth = 0) {
  const { checkpoint, job } = spans.filter(({ name }) => name === step)[nth]!.rewind!
  return {
    snapshot: checkpoints.findLast(({ number }) => number === checkpoint)!.snapshot,
    job: job!,
  }
}

async function recorded() {
  const host = new RecordingHost()
  expect(await workflow.run(startEvent.with(1), { host, rewindable: true }).result).toBe(306)
  return host
}

it('runs again from the first step with another input', async () => {
  const { snapshot, job } = pointOf(await recorded(), 'split')
  expect(await workflow.resume(workflow.replaceInput(snapshot, job, [10])).result).toBe(360)
  expect(await workflow.resume(snapshot).result).toBe(306)
})

it('edits one branch of a fan-out, and keeps what JSON cannot hold', async () => {
  const { snapshot, job } = pointOf(await recorded(), 'price', 1)
  const [data] = stepInput(snapshot, job)
  expect(data).toEqual({ n: 2, on: { $: 'Date', value: 100 } })
  const edited = workflow.replaceInput(snapshot, job, [{ ...(data as object), n: 1002 }])
  expect(await workflow.resume(edited).result).toBe(1306)
})

it('refuses an input that does not fit', async () => {
  const { snapshot, job } = pointOf(await recorded(), 'price')
  expect(() => workflow.replaceInput(snapshot, job, [{ n: 'two' }])).toThrow('"price" is not valid')
  expect(() => workflow.replaceInput(snapshot, job, [])).toThrow('a list of 1')
  expect(() => workflow.replaceInput(snapshot, 9, [1])).toThrow('no job 9')
})

it('runs again from the step that took an answer', async () => {
  const [first, second] = [new RecordingHost(), new RecordingHost()]
  const counting = countingWorkflow()
  counting.run(startEvent.with(null), { host: first })
  const options = { host: second, rewindable: true, answers: { 'question-1': { chairs: 4 } } }
  await counting.resume((await first.paused()).snapshot, options).result
  const { snapshot, job } = pointOf(second, 'order')
  const edited = counting.replaceInput(snapshot, job, [{ data: { chairs: 9 } }])
  expect(await counting.resume(edited).result).toEqual({ count: 1, chairs: 9 })
})
