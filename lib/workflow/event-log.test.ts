import fc from 'fast-check'
import { expect, it } from 'vitest'
import { defineEvent, eventSource, type WorkflowEventData } from './event.ts'
import { EventLog, LogWindow } from './event-log.ts'
import { createWorkflow, getContext, or, workflowEvent } from './index.ts'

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

const piece = defineEvent<{ delta: string; id?: string }>({ name: 'piece', isTextPiece: true })
const twin = defineEvent<{ delta: string; id?: string }>({ name: 'twin', isTextPiece: true })
const plain = defineEvent<{ delta: string; id?: string }>({ name: 'plain' })

it('keeps one entry for the pieces of a text that nobody reads', () => {
  const log = new EventLog()
  const start = log.mark()
  for (const delta of 'pieces') log.append(piece.with({ delta, id: 'a' }))
  expect(start.next).toBe(log.mark())
})

it('gives each reader the events since its place, whenever it reads', () => {
  const send = fc.record({
    type: fc.constantFrom(piece, piece, piece, twin, plain),
    fields: fc.constantFrom({}, {}, {}, { id: 'a' }, { id: 'b' }, { id: undefined }),
  })
  const action = fc.oneof({ weight: 4, arbitrary: send }, fc.constant('mark'), fc.nat(3))
  const describe = (event: WorkflowEventData) => [eventSource(event)?.traits.name, event.data]

  fc.assert(
    fc.property(fc.array(action, { maxLength: 60, size: 'max' }), (actions) => {
      const log = new EventLog()
      const readers: { window: LogWindow; expected: unknown[] }[] = []
      const read = ({ window, expected }: (typeof readers)[number]) => {
        const heard: unknown[] = []
        const stop = window.stream.on(or(piece, twin, plain), (event) =>
          heard.push(describe(event)),
        )
        stop()
        expect(heard).toStrictEqual(expected)
      }
      actions.forEach((step, index) => {
        if (step === 'mark') readers.push({ window: new LogWindow(log, log.mark()), expected: [] })
        else if (typeof step === 'number') readers.slice(step, step + 1).forEach(read)
        else {
          const event = step.type.with({ delta: String(index), ...step.fields })
          for (const { expected } of readers) expected.push(describe(event))
          log.append(event)
        }
      })
      readers.forEach(read)
    }),
  )
})

it('hides the pieces that a step has read from its later reads', async () => {
  const start = workflowEvent<void>({ start: true })
  const stop = workflowEvent<string[]>({ stop: true })
  const workflow = createWorkflow().handle([start], async () => {
    const { sendEvent, stream } = getContext()
    const heard = []
    for (const word of ['one', 'two']) {
      for (const delta of word) sendEvent(piece.with({ delta }))
      const events = await stream.filter(piece).take(3).toArray()
      heard.push(events.map(({ data }) => data.delta).join(''))
    }
    return stop.with(heard)
  })
  expect(await workflow.run(start.with()).result).toEqual(['one', 'two'])
})
