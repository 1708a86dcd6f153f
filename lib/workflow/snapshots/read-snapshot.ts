import { z } from 'zod'
import { FlowhostError } from '../../core/error.ts'
import { isRecord, type Json } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import { addToCollection } from '../collection.ts'
import { damaged, decodeValue } from './decode-value.ts'
import { encodeValue } from './encode-value.ts'
import { isEvent, type WorkflowEventData } from '../event.ts'
import type { TakenPath } from '../graph.ts'
import type { Snapshot } from '../host.ts'
import { readQuestion } from '../question.ts'
import { fromArray, toArray } from '../queue.ts'
import { reduce } from '../reducer.ts'
import { initialState, type RunState } from '../run-state.ts'
import { parseWith } from '../schema.ts'

const version = 1

/** All that a run is while no handler runs. */
export interface RunImage {
  flow: RunState
  state: unknown
  store: Map<string, unknown>
  once: Map<string, unknown>
  path: TakenPath
  elapsedMs: number
  /** Made by `createContext`: events may come from outside at any time, so it never stalls. */
  openEnded: boolean
  stop?: WorkflowEventData
}

const count = z.number().int().nonnegative()
const values = z.array(z.unknown())
const entries = z.array(z.tuple([z.string(), z.unknown()]))
const pairs = z.array(z.tuple([z.string(), z.string()]))

const snapshotSchema = z.object({
  fingerprint: pairs,
  jobs: z.array(z.object({ step: z.string(), events: values })),
  barriers: z.array(z.object({ step: z.string(), slots: z.array(values), collected: values })),
  questions: entries,
  asked: count,
  started: count,
  state: z.unknown(),
  store: entries,
  once: entries,
  path: z.object({ labels: pairs, edges: pairs }),
  elapsedMs: count,
  openEnded: z.boolean(),
  stop: z.unknown().optional(),
})

type Stored = z.infer<typeof snapshotSchema>

export function writeSnapshot(image: RunImage, blueprint: Blueprint): Snapshot {
  const { flow, path, elapsedMs, openEnded, stop } = image
  const encodeEvents = (events: readonly WorkflowEventData[], step: string): Json[] =>
    events.map((event) => encodeValue(event, blueprint, `(event for step "${step}")`))
  const encodeMap = (map: Map<string, unknown>, name: string): Json[] =>
    [...map].map(([key, value]) => [key, encodeValue(value, blueprint, `${name}.${key}`)])

  const queues = [flow.ready, ...flow.steps.map(({ backlog }) => backlog)]
  const jobs = queues.flatMap(toArray).map((job) => {
    const step = blueprint.step(job.step).name
    return { step, events: encodeEvents(job.events, step) }
  })
  const barriers = flow.steps.flatMap(({ slots, collection }, position) => {
    if (collection.size === 0 && slots.every(({ size }) => size === 0)) return []
    const step = blueprint.step(position).name
    return {
      step,
      slots: slots.map((slot) => encodeEvents(toArray(slot), step)),
      collected: encodeEvents([...collection.byType.values()].flatMap(toArray), step),
    }
  })

  return {
    version,
    fingerprint: blueprint.fingerprint(),
    jobs,
    barriers,
    questions: flow.questions.map(({ id, part, response }) => [
      id,
      encodeValue({ ...part, response }, blueprint, 'question'),
    ]),
    asked: flow.asked,
    started: flow.started,
    state: encodeValue(image.state, blueprint, 'state'),
    store: encodeMap(image.store, 'store'),
    once: encodeMap(image.once, 'once'),
    path: { labels: path.labels, edges: path.edges },
    elapsedMs: Math.round(elapsedMs),
    openEnded,
    ...(stop && { stop: encodeValue(stop, blueprint, 'result') }),
  }
}

/** Throws `invalid_snapshot` or `workflow_changed`. Shares no object with `snapshot`. */
export function readSnapshot(snapshot: unknown, blueprint: Blueprint): RunImage {
  if (!isRecord(snapshot) || typeof snapshot.version !== 'number') {
    throw damaged('expected the object that `await run.snapshot()` gives')
  }
  if (snapshot.version !== version) {
    throw damaged(`it has version ${snapshot.version}, and this Flowhost reads version ${version}`)
  }
  const stored = parseWith(snapshotSchema, snapshot, 'invalid_snapshot', 'The snapshot')
  checkFingerprint(new Map(stored.fingerprint), new Map(blueprint.fingerprint()))

  const decodeMap = (list: Stored['store']): Map<string, unknown> =>
    new Map(list.map(([key, value]) => [key, decodeValue(value, blueprint)]))
  return {
    flow: readFlow(stored, blueprint),
    state: decodeValue(stored.state, blueprint),
    store: decodeMap(stored.store),
    once: decodeMap(stored.once),
    path: stored.path,
    elapsedMs: stored.elapsedMs,
    openEnded: stored.openEnded,
    stop: stored.stop === undefined ? undefined : readEvent(stored.stop, blueprint),
  }
}

function checkFingerprint(then: Map<string, string>, now: Map<string, string>): void {
  const changes = [...new Set([...then.keys(), ...now.keys()])].flatMap((name) => {
    if (!now.has(name)) return `the step "${name}" is gone`
    if (!then.has(name)) return `the step "${name}" is new`
    return then.get(name) === now.get(name) ? [] : `the step "${name}" accepts other events`
  })
  if (changes.length === 0) return
  throw new FlowhostError(
    'workflow_changed',
    `The workflow has changed since this run was saved: ${changes.join(', ')}. Start a new run.`,
  )
}

function readFlow(stored: Stored, blueprint: Blueprint): RunState {
  const fresh = initialState(blueprint)
  const steps = [...fresh.steps]
  for (const { step: name, slots, collected } of stored.barriers) {
    const step = findStep(name, slots.length, blueprint)
    const empty = fresh.steps[step]!
    steps[step] = {
      ...empty,
      slots: slots.map((events, slot) =>
        fromArray(events.map((event) => readAccepted(event, step, slot, blueprint))),
      ),
      collection: collected
        .map((event) => readEvent(event, blueprint))
        .reduce((collection, event) => addToCollection(collection, event), empty.collection),
    }
  }

  const questions = stored.questions.map(([id, question]) => {
    const payload = decodeValue(question, blueprint)
    try {
      return { id, ...readQuestion(payload) }
    } catch (error) {
      throw damaged('a question is incomplete', error)
    }
  })

  let flow: RunState = { ...fresh, steps, questions, asked: stored.asked, started: stored.started }
  for (const job of stored.jobs) {
    const step = findStep(job.step, job.events.length, blueprint)
    const events = job.events.map((event, slot) => readAccepted(event, step, slot, blueprint))
    flow = reduce(blueprint, flow, { kind: 'enqueue', job: { step, events } }).state
  }
  return flow
}

function findStep(name: string, inputs: number, blueprint: Blueprint): number {
  const step = blueprint.positionOf(name)
  if (step !== undefined && blueprint.step(step).accepts.length === inputs) return step
  throw damaged(`its events for "${name}" fit no step`)
}

function readEvent(stored: unknown, blueprint: Blueprint): WorkflowEventData {
  const event = decodeValue(stored, blueprint)
  if (isEvent(event)) return event
  throw damaged('something else stands in the place of an event')
}

function readAccepted(
  stored: unknown,
  step: number,
  slot: number,
  blueprint: Blueprint,
): WorkflowEventData {
  const event = readEvent(stored, blueprint)
  const { name, accepts } = blueprint.step(step)
  if (accepts[slot]?.include(event)) return event
  throw damaged(`it holds an event that the step "${name}" does not accept`)
}
