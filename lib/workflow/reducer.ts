import type { Blueprint, Route } from './blueprint.ts'
import { addToCollection, takeWanted } from './collection.ts'
import { typeOf, type WorkflowEvent, type WorkflowEventData } from './event.ts'
import { peek, push, shift } from './queue.ts'
import { change, changeStep, type Job, type RunState } from './run-state.ts'
import type { NewWait } from './waiting/open-wait.ts'
import { ask, beginWait, settle } from './waiting/transitions.ts'

export type Input =
  /**
   * `to` limits delivery to one step. `answers` is the id of the question or wait that the event
   * ends. A question's deadline counts from `now`.
   */
  | { kind: 'event'; event: WorkflowEventData; to?: number; answers?: string; now?: number }
  | { kind: 'wait'; wait: NewWait }
  | { kind: 'enqueue'; job: Job }
  | { kind: 'start' }
  | { kind: 'finish'; step: number }
  | { kind: 'collect'; step: number; event: WorkflowEventData; wanted: readonly WorkflowEvent[] }

export type Command =
  | { kind: 'run'; job: Job }
  | { kind: 'stop'; event: WorkflowEventData }
  | { kind: 'collected'; events: WorkflowEventData[] }

export interface Transition {
  state: RunState
  commands: readonly Command[]
}

const nothing: readonly Command[] = []

/** Decides what runs next. It calls no handler, reads no clock and changes no argument. */
export function reduce(blueprint: Blueprint, state: RunState, input: Input): Transition {
  switch (input.kind) {
    case 'event':
      return receive(blueprint, state, input)
    case 'wait':
      return { state: beginWait(state, input.wait), commands: nothing }
    case 'enqueue':
      return { state: enqueue(blueprint, state, input.job), commands: nothing }
    case 'start':
      return start(state)
    case 'finish':
      return { state: finish(state, input.step), commands: nothing }
    case 'collect':
      return collect(state, input)
  }
}

function receive(
  blueprint: Blueprint,
  before: RunState,
  { event, to, answers, now = 0 }: Input & { kind: 'event' },
): Transition {
  const type = typeOf(event)
  if (blueprint.isStop(type)) return { state: before, commands: [{ kind: 'stop', event }] }

  let state = settle(before, event, answers)
  if (type.traits.asks) state = ask(state, event, now)
  for (const route of blueprint.routesOf(type)) {
    if (to === undefined || to === route.step) state = deliver(blueprint, state, route, event)
  }
  return { state, commands: nothing }
}

function deliver(
  blueprint: Blueprint,
  state: RunState,
  { step, slots: candidates }: Route,
  event: WorkflowEventData,
): RunState {
  const before = state.steps[step]!.slots
  if (before.length === 1) return enqueue(blueprint, state, { step, events: [event] })

  const slot = candidates.reduce((a, b) => (before[b]!.size < before[a]!.size ? b : a))
  const slots = before.with(slot, push(before[slot]!, event))
  if (slots.some(({ size }) => size === 0)) return changeStep(state, step, { slots })
  const emptied = changeStep(state, step, { slots: slots.map(shift) })
  return enqueue(blueprint, emptied, { step, events: slots.map(peek) })
}

function enqueue(blueprint: Blueprint, state: RunState, job: Job): RunState {
  const { numWorkers } = blueprint.step(job.step)
  const { workers, backlog } = state.steps[job.step]!
  if (numWorkers !== undefined && workers >= numWorkers) {
    return changeStep(state, job.step, { backlog: push(backlog, job) })
  }
  const queued = change(state, { ready: push(state.ready, job) })
  return changeStep(queued, job.step, { workers: workers + 1 })
}

function start(state: RunState): Transition {
  const { ready, running, started } = state
  if (ready.size === 0) return { state, commands: nothing }
  return {
    state: change(state, { ready: shift(ready), running: running + 1, started: started + 1 }),
    commands: [{ kind: 'run', job: peek(ready) }],
  }
}

function finish(state: RunState, step: number): RunState {
  const { workers, backlog } = state.steps[step]!
  const running = state.running - 1
  if (backlog.size === 0)
    return changeStep(change(state, { running }), step, { workers: workers - 1 })
  const ready = push(state.ready, peek(backlog))
  return changeStep(change(state, { running, ready }), step, { backlog: shift(backlog) })
}

function collect(
  state: RunState,
  { step, event, wanted }: Input & { kind: 'collect' },
): Transition {
  const added = addToCollection(state.steps[step]!.collection, event, wanted)
  const taken = added.size < wanted.length ? undefined : takeWanted(added)
  return {
    state: changeStep(state, step, { collection: taken?.rest ?? added }),
    commands: taken ? [{ kind: 'collected', events: taken.events }] : nothing,
  }
}
