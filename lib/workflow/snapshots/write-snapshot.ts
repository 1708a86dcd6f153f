import type { Json } from '../../core/json.ts'
import type { Blueprint } from '../blueprint.ts'
import type { WorkflowEventData } from '../event.ts'
import type { Snapshot } from '../host.ts'
import { toArray } from '../queue.ts'
import { waitingJobs } from '../run-state.ts'
import { encodeValue } from './encode-value.ts'
import { type RunImage, version } from './format.ts'
import { outlineOf } from './outline.ts'
import { writeWait } from './stored-waits.ts'

export function writeSnapshot(image: RunImage, blueprint: Blueprint): Snapshot {
  const { flow, mailbox, path, elapsedMs, openEnded, stop } = image
  const encodeEvents = (events: readonly WorkflowEventData[], step: string): Json[] =>
    events.map((event) => encodeValue(event, blueprint, `(event for step "${step}")`))
  const encodeMap = (map: Map<string, unknown>, name: string): Json[] =>
    [...map].map(([key, value]) => [key, encodeValue(value, blueprint, `${name}.${key}`)])

  const jobs = waitingJobs(flow).map((job) => {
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
    outline: outlineOf(blueprint),
    jobs,
    barriers,
    questions: flow.questions.map(({ id, part, response }) => [
      id,
      encodeValue({ ...part, response }, blueprint, 'question'),
    ]),
    asked: flow.asked,
    waits: flow.waits.map((wait) => writeWait(wait, blueprint)),
    waited: flow.waited,
    listens: [...mailbox.calls],
    ...(mailbox.secret && { secret: mailbox.secret }),
    started: flow.started,
    state: encodeValue(image.state, blueprint, 'state'),
    store: encodeMap(image.store, 'store'),
    once: encodeMap(image.once.results, 'once'),
    interrupted: [...image.once.unfinished],
    path: { labels: path.labels, edges: path.edges },
    elapsedMs: Math.round(elapsedMs),
    openEnded,
    ...(stop && { stop: encodeValue(stop, blueprint, 'result') }),
  }
}
