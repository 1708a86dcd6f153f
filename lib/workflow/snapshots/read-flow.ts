import { addToCollection } from '../collection.ts'
import type { WorkflowEventData } from '../event.ts'
import { type OpenQuestion, readQuestion } from '../question.ts'
import { fromArray } from '../queue.ts'
import { reduce } from '../reducer.ts'
import { initialState, type RunState } from '../run-state.ts'
import type { Counterparts } from './counterparts.ts'
import { decodeEvent, decodeValue } from './decode-value.ts'
import type { Stored } from './format.ts'
import { changed, damaged } from './refusals.ts'
import { readWait } from './stored-waits.ts'

/** Gives each stored event back to the step that it was meant for. */
export function readFlow(stored: Stored, counterparts: Counterparts): RunState {
  const { blueprint } = counterparts
  const fresh = initialState(blueprint)
  const steps = [...fresh.steps]
  for (const { step: name, slots, collected } of stored.barriers) {
    const step = counterparts.step(name)
    const empty = fresh.steps[step]!
    steps[step] = {
      ...empty,
      slots: slots.flat().length
        ? readSlots(slots, step, counterparts).map(fromArray)
        : empty.slots,
      collection: collected
        .map((event) => decodeEvent(event, counterparts))
        .reduce((collection, event) => addToCollection(collection, event), empty.collection),
    }
  }

  const questions = stored.questions.map((entry) => readOpenQuestion(entry, counterparts))
  const waits = stored.waits.map((wait) => readWait(wait, counterparts))
  const { asked, waited, started } = stored
  let flow: RunState = { ...fresh, steps, questions, waits, asked, waited, started }
  for (const job of stored.jobs) {
    const step = counterparts.step(job.step)
    const slots = job.events.map((event) => [event])
    const events = readSlots(slots, step, counterparts).flat()
    flow = reduce(blueprint, flow, { kind: 'enqueue', job: { step, events } }).state
  }
  return flow
}

function readOpenQuestion(
  [id, stored]: Stored['questions'][number],
  counterparts: Counterparts,
): OpenQuestion {
  const payload = decodeValue(stored, counterparts)
  try {
    return { id, ...readQuestion(payload) }
  } catch (error) {
    throw damaged('a question is incomplete', error)
  }
}

/** The events for each entry of a step's `accepts`, whose order may have changed. */
function readSlots(
  stored: unknown[][],
  step: number,
  counterparts: Counterparts,
): WorkflowEventData[][] {
  const { name, accepts } = counterparts.blueprint.step(step)
  const slots = stored.map((events) => events.map((event) => decodeEvent(event, counterparts)))
  const fits = (events: WorkflowEventData[], slot: number): boolean =>
    events.every((event) => accepts[slot]?.include(event))

  if (slots.length === accepts.length) {
    if (slots.every(fits)) return slots
    const left = slots.filter((events) => events.length > 0)
    const moved = accepts.map((_, slot) => {
      const position = left.findIndex((events) => fits(events, slot))
      return position < 0 ? [] : left.splice(position, 1).flat()
    })
    if (left.length === 0) return moved
  }
  throw changed(`the step "${name}" accepts other events`)
}
