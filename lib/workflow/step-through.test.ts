import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { createWorkflow, getContext, startEvent, stopEvent, workflowEvent } from './index.ts'

const task = workflowEvent<number>()
const done = workflowEvent<number>()
const fanOut = () =>
  createWorkflow()
    .step('parent', { accepts: [startEvent] }, async () => {
      getContext().sendEvent(task.with(1), task.with(2))
      await getContext().stream.filter(done).take(2).toArray()
      return stopEvent.with('end')
    })
    .step('child', { accepts: [task] }, async ({ data }) => {
      getContext().store.set('latest', data)
      return done.with(await nextTurn(data))
    })

it('runs one step at a time, also below a parent that waits on the stream', async () => {
  const stepper = fanOut().stepThrough(startEvent.with(0))
  const seen: unknown[] = []
  for await (const { step, input, output } of stepper) {
    await nextTurn()
    seen.push([step, input[0]?.data, output.at(-1)?.data, stepper.run.store.get('latest')])
  }
  expect(seen).toEqual([
    ['child', 1, 1, 1],
    ['child', 2, 2, 2],
    ['parent', 0, 'end', 2],
  ])
  expect(await stepper.result).toBe('end')
})

it('cancels the run when the loop is left', async () => {
  const stepper = fanOut().stepThrough(startEvent.with(0))
  await stepper.next()
  await stepper.return()
  await expect(stepper.result).rejects.toMatchObject({ code: 'cancelled' })
})

it('throws what a step throws', async () => {
  const workflow = fanOut().override('child', () => Promise.reject(new Error('broken')))
  await expect(workflow.stepThrough(startEvent.with(0)).next()).rejects.toThrow('broken')
})
