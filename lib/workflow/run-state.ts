import type { Blueprint } from './blueprint.ts'
import { type Collection, noCollection } from './collection.ts'
import type { WorkflowEventData } from './event.ts'
import type { OpenQuestion } from './question.ts'
import { emptyQueue, type Queue, toArray } from './queue.ts'
import type { OpenWait } from './waiting/open-wait.ts'

/** One call of a step's handler, retries included. */
export interface Job {
  readonly step: number
  readonly events: readonly WorkflowEventData[]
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
  /** Timers, deadlines and outside events, oldest first. */
  readonly waits: readonly OpenWait[]
  /** Waits begun in the whole run. */
  readonly waited: number
}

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
    waits: [],
    waited: 0,
  }
}

/** The jobs that have not started, in the order in which a snapshot lists them. */
export function waitingJobs({ ready, steps }: RunState): Job[] {
  return [ready, ...steps.map(({ backlog }) => backlog)].flatMap(toArray)
}

export function changeStep(state: RunState, step: number, changes: Partial<StepState>): RunState {
  const before = state.steps[step]!
  const steps = state.steps.slice()
  steps[step] = {
    workers: changes.workers ?? before.workers,
    backlog: changes.backlog ?? before.backlog,
    slots: changes.slots ?? before.slots,
    collection: changes.collection ?? before.collection,
  }
  return change(state, { steps })
}

/** Spelled out, here and above, because object spreads would take a large share of each step. */
export function change(state: RunState, changes: Partial<RunState>): RunState {
  return {
    steps: changes.steps ?? state.steps,
    ready: changes.ready ?? state.ready,
    running: changes.running ?? state.running,
    started: changes.started ?? state.started,
    questions: changes.questions ?? state.questions,
    asked: changes.asked ?? state.asked,
    waits: changes.waits ?? state.waits,
    waited: changes.waited ?? state.waited,
  }
}
