import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Blueprint } from './blueprint.ts'
import { or, stopEvent, workflowEvent, type WorkflowEventData } from './event.ts'
import { humanInputEvent, humanResponseEvent } from './question.ts'
import { emptyQueue, peek, push, type Queue, shift, toArray } from './queue.ts'
import { type Input, reduce } from './reducer.ts'
import { initialState, type RunState } from './run-state.ts'
import type { StepOptions } from './step.ts'

const a = workflowEvent<number>()
const b = workflowEvent<number>()
const sent = (event: WorkflowEventData): Input => ({ kind: 'event', event })

function blueprintOf(...steps: StepOptions[]): Blueprint {
  return new Blueprint(steps.map((step, n) => ({ ...step, name: `s${n}`, handler: () => {} })))
}

function play(blueprint: Blueprint, inputs: Input[]): RunState {
  return inputs.reduce(
    (state, input) => reduce(blueprint, state, input).state,
    initialState(blueprint),
  )
}

const readyJobs = ({ ready }: RunState): unknown[] =>
  toArray(ready).map(({ step, events }) => [step, ...events.map(({ data }) => data)])

describe('reduce', () => {
  it('makes a job for every step that accepts an event, or only for the one named', () => {
    const blueprint = blueprintOf({ accepts: [a] }, { accepts: [b] }, { accepts: [or(a, b)] })
    const state = play(blueprint, [sent(a.with(1)), { kind: 'event', event: a.with(2), to: 2 }])
    expect(readyJobs(state)).toEqual([
      [0, 1],
      [2, 1],
      [2, 2],
    ])
  })

  it('pairs the events of a join in order of arrival', () => {
    const inputs = [b.with(10), b.with(20), a.with(1), a.with(2), a.with(3)].map(sent)
    expect(readyJobs(play(blueprintOf({ accepts: [a, b] }), inputs))).toEqual([
      [0, 1, 10],
      [0, 2, 20],
    ])
  })

  it('fills a join that repeats or overlaps a type', () => {
    const twice = play(blueprintOf({ accepts: [a, a] }), [a.with(1), a.with(2)].map(sent))
    const overlap = play(blueprintOf({ accepts: [or(a, b), a] }), [a.with(1), b.with(2)].map(sent))
    expect(readyJobs(twice)).toEqual([[0, 1, 2]])
    expect(readyJobs(overlap)).toEqual([[0, 2, 1]])
  })

  it('holds jobs beyond numWorkers until one finishes', () => {
    const blueprint = blueprintOf({ accepts: [a], numWorkers: 1 })
    const started: Input[] = [sent(a.with(1)), sent(a.with(2)), { kind: 'start' }]
    expect(readyJobs(play(blueprint, started))).toEqual([])
    expect(readyJobs(play(blueprint, [...started, { kind: 'finish', step: 0 }]))).toEqual([[0, 2]])
  })

  it('commands a stop for a stop event, even one that a step accepts', () => {
    const blueprint = blueprintOf({ accepts: [stopEvent] })
    const event = stopEvent.with('done')
    const { state, commands } = reduce(blueprint, initialState(blueprint), sent(event))
    expect(commands).toEqual([{ kind: 'stop', event }])
    expect(readyJobs(state)).toEqual([])
  })

  it('closes the question that an answer names, or else the oldest', () => {
    const response = humanResponseEvent()
    const ask = sent(humanInputEvent().with({ type: 'data-x', data: null, response }))
    const event = response.with({ type: 'data-human_response', data: null })
    const answers: Input[] = [{ kind: 'event', event, answers: 'question-3' }, sent(event)]
    const { questions } = play(blueprintOf(), [ask, ask, ask, ...answers])
    expect(questions.map(({ id }) => id)).toEqual(['question-2'])
  })

  it('leaves the state that it was given as it was', () => {
    const blueprint = blueprintOf({ accepts: [a], numWorkers: 1 }, { accepts: [a, b] })
    const inputs: Input[] = [
      sent(a.with(1)),
      sent(a.with(2)),
      sent(b.with(3)),
      { kind: 'start' },
      { kind: 'collect', step: 0, event: a.with(1), wanted: [a, a] },
      { kind: 'collect', step: 0, event: a.with(2), wanted: [a, a] },
      { kind: 'finish', step: 0 },
    ]
    inputs.forEach((input, position) => {
      const state = play(blueprint, inputs.slice(0, position))
      reduce(blueprint, state, input)
      expect(state).toEqual(play(blueprint, inputs.slice(0, position)))
    })
  })
})

it('has a queue that behaves like an array', () => {
  const property = fc.property(fc.array(fc.option(fc.nat(), { freq: 3 })), (operations) => {
    let queue: Queue<number> = emptyQueue
    const model: number[] = []
    for (const item of operations) {
      if (item !== null) {
        queue = push(queue, item)
        model.push(item)
      } else if (model.length > 0) {
        expect(peek(queue)).toBe(model.shift())
        queue = shift(queue)
      }
    }
    expect(toArray(queue)).toEqual(model)
  })
  fc.assert(property, { seed: 1 })
})
