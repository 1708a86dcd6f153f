import { FlowhostError } from '../core/error.ts'
import type { Blueprint, EventKey } from './blueprint.ts'
import type { WorkflowEvent } from './event.ts'

const keysOf = (types: readonly WorkflowEvent[]): Set<EventKey> =>
  new Set(types.map(({ traits }) => traits.key))

/** Throws `invalid_workflow`, naming every fault that the steps' declarations show. */
export function validate(blueprint: Blueprint): void {
  const problems = blueprint.steps.length
    ? [...neverProduced(blueprint), ...neverConsumed(blueprint), ...missingStop(blueprint)]
    : ['it has no steps']
  if (problems.length === 0) return
  throw new FlowhostError('invalid_workflow', `The workflow is not valid: ${problems.join('; ')}.`)
}

/** A step with no `emits` could send anything, so nothing can be called missing. */
const isFullyDeclared = ({ steps }: Blueprint): boolean => steps.every(({ emits }) => emits)

function entryEvents(blueprint: Blueprint): readonly WorkflowEvent[] {
  const marked = [...blueprint.events.values()].filter(({ traits }) => traits.start)
  const declared = [...marked, ...(blueprint.options.start?.members ?? [])]
  return declared.length ? declared : blueprint.step(0).accepts.flatMap(({ members }) => members)
}

function neverProduced(blueprint: Blueprint): string[] {
  if (!isFullyDeclared(blueprint)) return []
  const emitted = blueprint.steps.flatMap(({ emits = [] }) => emits)
  const produced = keysOf([...entryEvents(blueprint), ...emitted])
  return blueprint.steps.flatMap(({ name, accepts }) =>
    [...new Set(accepts.flatMap(({ members }) => members))]
      .filter(({ traits }) => !produced.has(traits.key) && !traits.readAnswer && !traits.external)
      .map((type) => `"${blueprint.labelOf(type)}" is consumed by "${name}" but never produced`),
  )
}

function neverConsumed(blueprint: Blueprint): string[] {
  const needsConsumer = (type: WorkflowEvent): boolean =>
    !blueprint.isStop(type) && !type.traits.streamOnly && !type.traits.asks
  return blueprint.steps.flatMap(({ name, emits = [] }) =>
    emits
      .filter((type) => needsConsumer(type) && blueprint.routesOf(type).length === 0)
      .map((type) => `"${blueprint.labelOf(type)}" is produced by "${name}" but never consumed`),
  )
}

function missingStop(blueprint: Blueprint): string[] {
  const stops = blueprint.steps.some(({ emits }) => emits?.some((type) => blueprint.isStop(type)))
  return stops || !isFullyDeclared(blueprint) ? [] : ['no step emits a stop event']
}
