import { assertType, expectTypeOf, it } from 'vitest'
import { z } from 'zod'
import {
  createStatefulMiddleware,
  createWorkflow,
  externalEvent,
  getContext,
  humanInputEvent,
  humanResponseEvent,
  or,
  type PayloadOf,
  type StartEvent,
  type Workflow,
  workflowEvent,
} from './index.ts'

const count = workflowEvent<number>()
const text = workflowEvent<string>()
const title = workflowEvent<string>()
const order = workflowEvent({ schema: z.object({ id: z.string() }) })

it('types payloads from a type argument or a schema', () => {
  expectTypeOf<PayloadOf<typeof order>>().toEqualTypeOf<{ id: string }>()
  expectTypeOf(workflowEvent().with().data).toBeVoid()
  // @ts-expect-error A count is a number.
  count.with('1')
})

it('types the events of joins and unions', () => {
  createWorkflow().handle([order, or(count, text)], (first, second) => {
    expectTypeOf(first.data).toEqualTypeOf<{ id: string }>()
    expectTypeOf(second.data).toEqualTypeOf<number | string>()
    if (count.include(second)) expectTypeOf(second.data).toBeNumber()
    else expectTypeOf(second.data).toBeString()
  })
  createWorkflow().handle([or(text, title)], (event) => {
    if (!text.include(event)) expectTypeOf(event.data).toBeString()
  })
  // @ts-expect-error A handler gets only the events that it accepts.
  createWorkflow().handle([count], (_first, _second) => {})
})

it('lets a step return only what it emits', () => {
  createWorkflow().step('fine', { accepts: [count], emits: [text] }, async () => text.with(''))
  // @ts-expect-error The step does not emit `order`.
  createWorkflow().step('wrong', { accepts: [count], emits: [text] }, () => order.with({ id: '' }))
})

it('types collected and streamed events', async () => {
  const { collectEvents, stream } = getContext()
  const pair = collectEvents(count.with(1), [count, text])!
  expectTypeOf(pair[0].data).toBeNumber()
  expectTypeOf(pair[1].data).toBeString()
  const many = collectEvents(count.with(1), Array<typeof count>(3).fill(count))!
  expectTypeOf(many.map(({ data }) => data)).toEqualTypeOf<number[]>()
  const counts = await stream
    .filter(count)
    .until(({ data }) => data > 1)
    .toArray()
  expectTypeOf(counts.map(({ data }) => data)).toEqualTypeOf<number[]>()
  for await (const event of stream) if (text.include(event)) expectTypeOf(event.data).toBeString()
})

it('types the result from the stop event, or else from the start event', () => {
  const begin: StartEvent<string, boolean> = workflowEvent()
  const resultOf = <Result>(workflow: Workflow<Result>) => workflow.createContext().result
  expectTypeOf(createWorkflow({ stop: count }).run(begin.with('')).result).resolves.toBeNumber()
  expectTypeOf(resultOf(createWorkflow({ stop: or(count, text) }))).resolves.toEqualTypeOf<
    number | string
  >()
  expectTypeOf(createWorkflow().run(begin.with('')).result).resolves.toBeBoolean()
  expectTypeOf(createWorkflow().run(text.with('')).result).resolves.toBeUnknown()
})

it('types state', () => {
  const stateful = createStatefulMiddleware(() => ({ total: 0 }))
  const workflow = stateful.withState(createWorkflow({ stop: text }))
  expectTypeOf(stateful.getContext().state.total).toBeNumber()
  expectTypeOf(workflow.run(count.with(1)).state.total).toBeNumber()
  assertType<Workflow>(workflow)
  expectTypeOf(getContext<{ name: string }>().state.name).toBeString()
  expectTypeOf(getContext().state.anything).toBeUnknown()
})

it('types questions and answers by their data, or by their whole payload', () => {
  const answer = humanResponseEvent({ schema: z.boolean() })
  const whole = humanResponseEvent<{ type: 'data-human_response'; data: boolean }>()
  const ask = humanInputEvent<{ command: string }>()
  ask.with({ type: 'data-cli', data: { command: 'ls' }, response: answer })
  createWorkflow().handle([answer, whole], (first, second) => {
    expectTypeOf(first.data.data).toBeBoolean()
    expectTypeOf(second.data.data).toBeBoolean()
  })
})

it('types timers and outside events', () => {
  const paid = externalEvent({ name: 'paid', schema: z.object({ cents: z.number() }) })
  expectTypeOf<PayloadOf<typeof paid>>().toEqualTypeOf<{ cents: number }>()
  const { listenFor, sendEvent } = getContext()
  expectTypeOf(listenFor(paid, { timeoutMs: 1, onTimeout: count.with(0) }).url).toBeString()
  sendEvent(count.with(1), { at: new Date() })
  sendEvent(...[count.with(1), text.with('a')])
  // @ts-expect-error The option is delayMs.
  sendEvent(count.with(1), { delay: 5 })
})
