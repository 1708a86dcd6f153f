import { expect, it } from 'vitest'
import { createWorkflow, getContext, workflowEvent } from './index.ts'

it.each([
  [true, 'early'],
  [false, 'late'],
])('with keepEvents %s, a stream begins with the %s event', async (keepEvents, first) => {
  const start = workflowEvent<void>({ start: true })
  const said = workflowEvent<string>({ streamOnly: true })
  const stop = workflowEvent<string | undefined>({ stop: true })
  const workflow = createWorkflow().step('talk', { accepts: [start], keepEvents }, async () => {
    const context = getContext()
    context.sendEvent(said.with('early'))
    const heard = context.stream.untilEvent(said)
    context.sendEvent(said.with('late'))
    return stop.with((await heard)?.data)
  })
  expect(await workflow.run(start.with()).result).toBe(first)
})
