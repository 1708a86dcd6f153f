import type { Route } from '../blueprint.ts'
import type { WorkflowEvent } from '../event.ts'
import type { TakenPath } from '../graph.ts'
import { toArray } from '../queue.ts'
import type { RunState } from '../run-state.ts'
import type { Counterparts } from './counterparts.ts'
import { isNamed, takersOf } from './outline.ts'
import { changed } from './refusals.ts'

/**
 * Throws if a change has closed the way that a saved run is known to have ahead of it: the events
 * that it waits for or keeps, and from there whatever the steps declare in `emits`.
 */
export function checkWayAhead(flow: RunState, path: TakenPath, counterparts: Counterparts): void {
  if (counterparts.isUnchanged) return
  const { blueprint } = counterparts
  const coming = new Set(counterparts.kept)
  for (const type of coming) checkTakers(type, counterparts)

  const expect = (step: number): void => {
    for (const type of blueprint.step(step).emits ?? []) {
      if (hasLostItsTakers(type, step, counterparts)) {
        throw changed(`no step accepts "${blueprint.labelOf(type)}" any more`)
      }
      coming.add(type)
    }
  }
  for (const { step } of toArray(flow.ready)) expect(step)
  for (const type of coming) for (const { step } of blueprint.routesOf(type)) expect(step)

  const sent = new Set(path.labels.map(([node]) => node))
  const comingIds = new Set([...coming].map((type) => blueprint.idOf(type)))
  const isPast = (type: WorkflowEvent): boolean =>
    sent.has(`event:${blueprint.idOf(type)}`) && !comingIds.has(blueprint.idOf(type))
  for (const type of coming) {
    const misses = blueprint
      .routesOf(type)
      .map((route) => describeMiss(route, flow, isPast, counterparts))
    if (misses[0] && misses.every(Boolean)) throw changed(misses[0])
  }
}

/** Every step that was to get such an event must still get it. */
function checkTakers(type: WorkflowEvent, counterparts: Counterparts): void {
  const { blueprint, former } = counterparts
  for (const { name } of takersOf(former, counterparts.formerEvent(type) ?? '')) {
    const position = counterparts.step(name)
    if (blueprint.routesOf(type).some(({ step }) => step === position)) continue
    throw changed(`the step "${name}" no longer accepts "${blueprint.labelOf(type)}"`)
  }
}

function hasLostItsTakers(
  type: WorkflowEvent,
  sender: number,
  counterparts: Counterparts,
): boolean {
  const { blueprint, former } = counterparts
  const { asks, streamOnly } = type.traits
  if (asks || streamOnly || blueprint.isStop(type)) return false
  if (blueprint.routesOf(type).length > 0) return false
  const id = counterparts.formerEvent(type)
  if (id !== undefined) return takersOf(former, id).length > 0
  // An unnamed event is recognised by the steps that accept it, so without them it has no match.
  const name = counterparts.formerStep(blueprint.step(sender).name)
  const emits = former.steps.find((step) => step.name === name)?.emits ?? []
  return emits.some((emitted) => !isNamed(emitted) && takersOf(former, emitted).length > 0)
}

/** A join never runs if it has come to need an event that went by before the change. */
function describeMiss(
  { step }: Route,
  flow: RunState,
  isPast: (type: WorkflowEvent) => boolean,
  counterparts: Counterparts,
): string | undefined {
  const { blueprint, former } = counterparts
  const { name, accepts } = blueprint.step(step)
  const isNewTo = (type: WorkflowEvent): boolean =>
    !takersOf(former, counterparts.formerEvent(type) ?? '').some(
      (taker) => taker.name === counterparts.formerStep(name),
    )
  const missed = accepts.find(
    ({ members }, slot) =>
      flow.steps[step]!.slots[slot]!.size === 0 && members.every(isPast) && members.every(isNewTo),
  )
  if (!missed) return undefined
  const label = blueprint.labelOf(missed.members[0]!)
  return `the step "${name}" now waits for "${label}", which this run has passed`
}
