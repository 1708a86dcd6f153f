import type { Blueprint, EventKey, Route } from './blueprint.ts'
import { typeOf, type WorkflowEvent, type WorkflowEventData } from './event.ts'
import { type OpenQuestion, readQuestion } from './question.ts'
import { emptyQueue, peek, push, type Queue, shift } from './queue.ts'

/** One call of a step's handler, retries included. */
export interface Job {
  readonly step: number
  readonly events: readonly WorkflowEventData[]
}

/** What a step has given to `collectEvents` and not yet got back. */
export interface Collection {
  readonly size: number
  readonly byType: ReadonlyMap<EventKey, Queue<WorkflowEventData>>
  /** The types that it asked for last. */
  readonly wanted: readonly WorkflowEvent[]
}

export interface StepState {
  /** Jobs that are ready or running. */
  readonly workers: number
  /** Jobs that wait for a worker. */
  readonly backlog: Queue<Job>
  /** For each entry of `accepts`, the events that wait for the other entries. */
  readonly slots: readonly Queue<WorkflowEventData>[]
  readonly collection: Collection
}

export interface RunState {
  readonly steps: readonly StepState[]
  readonly ready: Queue<Job>
  readonly running: number
  /** Jobs started in the whole run. */
  readonly started: number
  readonly questions: readonly OpenQuestion[]
  /** Questions asked in the whole run. */
  readonly asked: number
}

export type Input =
  /** `to` limits delivery to one step. `answers` is the id of the question that it closes. */
  | { kind: 'event'; event: WorkflowEventData; to?: number; answers?: string }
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
const noCollection: Collection = { size: 0, byType: new Map(), wanted: [] }

export function initialState({ steps }: Blueprint): RunState {
  return {
    steps: steps.map(({ accepts }) => ({
      workers: 0,
      backlog: emptyQueue,
      slots: accepts.map(() => emptyQueue),
      collection: noCollection,
    })),
    ready: emptyQueue,
    running: 0,
    started: 0,
    questions: [],
    asked: 0,
  }
}

/** Decides what runs next. It calls no handler, reads no clock and changes no argument. */
export function reduce(blueprint: Blueprint, state: RunState, input: Input): Transition {
  switch (input.kind) {
    case 'event':
      return receive(blueprint, state, input)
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
  { event, to, answers }: Input & { kind: 'event' },
): Transition {
  const type = typeOf(event)
  if (blueprint.isStop(type)) return { state: before, commands: [{ kind: 'stop', event }] }

  let state = type.traits.asks ? ask(before, event) : before
  if (state.questions.length > 0) state = closeQuestion(state, event, answers)
  for (const route of blueprint.routesOf(type)) {
    if (to === undefined || to === route.step) state = deliver(blueprint, state, route, event)
  }
  return { state, commands: nothing }
}

function ask(state: RunState, event: WorkflowEventData): RunState {
  const asked = state.asked + 1
  const question = { id: `question-${asked}`, ...readQuestion(event.data) }
  return { ...state, asked, questions: [...state.questions, question] }
}

/** A response that names no question answers the oldest one that waits for its type. */
function closeQuestion(state: RunState, event: WorkflowEventData, id?: string): RunState {
  const position = state.questions.findIndex((question) =>
    id === undefined ? question.response.include(event) : question.id === id,
  )
  return position < 0 ? state : { ...state, questions: state.questions.toSpliced(position, 1) }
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
  const ready = push(state.ready, job)
  return changeStep({ ...state, ready }, job.step, { workers: workers + 1 })
}

function start(state: RunState): Transition {
  const { ready, running, started } = state
  if (ready.size === 0) return { state, commands: nothing }
  return {
    state: { ...state, ready: shift(ready), running: running + 1, started: started + 1 },
    commands: [{ kind: 'run', job: peek(ready) }],
  }
}

function finish(state: RunState, step: number): RunState {
  const { workers, backlog } = state.steps[step]!
  const running = state.running - 1
  if (backlog.size === 0) return changeStep({ ...state, running }, step, { workers: workers - 1 })
  const ready = push(state.ready, peek(backlog))
  return changeStep({ ...state, running, ready }, step, { backlog: shift(backlog) })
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

export function addToCollection(
  { size, byType }: Collection,
  event: WorkflowEventData,
  wanted: readonly WorkflowEvent[] = [],
): Collection {
  const { key } = typeOf(event).traits
  const queue = push(byType.get(key) ?? emptyQueue, event)
  return { size: size + 1, byType: new Map(byType).set(key, queue), wanted }
}

function takeWanted({
  size,
  byType,
  wanted,
}: Collection): { events: WorkflowEventData[]; rest: Collection } | undefined {
  const queues = new Map(byType)
  const events: WorkflowEventData[] = []
  for (const { traits } of wanted) {
    const queue = queues.get(traits.key)
    if (!queue?.size) return undefined
    events.push(peek(queue))
    queues.set(traits.key, shift(queue))
  }
  return { events, rest: { size: size - events.length, byType: queues, wanted } }
}

function changeStep(state: RunState, step: number, changes: Partial<StepState>): RunState {
  const steps = state.steps.slice()
  steps[step] = { ...steps[step]!, ...changes }
  return { ...state, steps }
}
