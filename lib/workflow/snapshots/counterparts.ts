import { isDeepStrictEqual } from 'node:util'
import type { Blueprint } from '../blueprint.ts'
import type { WorkflowEvent } from '../event.ts'
import type { TakenPath } from '../graph.ts'
import { matchEvents, matchSteps } from './match-outlines.ts'
import { isNamed, type Outline, outlineEvent, outlineOf, takersOf } from './outline.ts'
import { changed, damaged } from './refusals.ts'

/** Finds the steps and events that a saved run knew in the workflow as it is now. */
export class Counterparts {
  readonly blueprint: Blueprint
  readonly former: Outline
  readonly isUnchanged: boolean
  /** The types found in decoded values: what the run waits for, or keeps and may yet send. */
  readonly kept = new Set<WorkflowEvent>()
  /** From the names and ids of `former` to those of today. */
  readonly #steps: Map<string, string>
  readonly #events: Map<string, string>

  constructor(then: Outline, blueprint: Blueprint) {
    const now = outlineOf(blueprint)
    this.blueprint = blueprint
    this.former = then
    this.isUnchanged = then === now || isDeepStrictEqual(then, now)
    if (this.isUnchanged) {
      this.#steps = new Map(now.steps.map(({ name }) => [name, name]))
      this.#events = new Map(now.events.map(({ id }) => [id, id]))
      return
    }

    // An unnamed event may have been given a name since.
    const known = new Set(then.steps.flatMap(({ accepts, emits }) => [...accepts.flat(), ...emits]))
    const newlyNamed = [...blueprint.events]
      .filter(([id]) => isNamed(id) && !known.has(id))
      .map(([id, type]) => outlineEvent(id, type, blueprint))
    const steps = matchSteps(then, now)
    const events = matchEvents([then, now], [...now.events, ...newlyNamed], steps)
    this.#steps = new Map(steps.map(([a, b]) => [a.name, b.name]))
    this.#events = new Map(events.map(([a, b]) => [a.id, b.id]))
  }

  /** Today's position of a step of `former`. Throws if it cannot be told for certain. */
  step(name: string): number {
    const match = this.#steps.get(name)
    if (match !== undefined) return this.blueprint.positionOf(match)!
    const step = this.former.steps.find((known) => known.name === name)
    if (!step) throw damaged(`it holds events for "${name}", which was not one of its steps`)
    if (step.looks !== undefined) {
      throw changed(
        `the unnamed step "${name}" is gone, was edited, or cannot be told from another`,
        'Give steps and events names, and their runs outlive such changes.',
      )
    }
    const added = this.blueprint.steps
      .filter((now) => !now.origin && this.formerStep(now.name) === undefined)
      .map((now) => `the step "${now.name}" is new`)
    throw changed([`the step "${name}" is gone`, ...added.slice(0, 3)].join(', '))
  }

  /** Today's type for an event of `former`. Undefined only for a name that no step mentions now. */
  event(id: string): WorkflowEvent | undefined {
    if (isNamed(id)) return this.blueprint.events.get(id)
    const match = this.#events.get(id)
    if (match !== undefined) return this.blueprint.events.get(match)
    // Steps are checked first, since a missing step makes the clearer error.
    for (const { name } of takersOf(this.former, id)) this.step(name)
    throw changed(
      `the unnamed event "${id}" is gone, or cannot be told from another`,
      'Give events names, and their runs outlive such changes.',
    )
  }

  formerStep(name: string): string | undefined {
    return keyOf(this.#steps, name)
  }

  formerEvent(type: WorkflowEvent): string | undefined {
    const id = this.blueprint.idOf(type)
    return id && (keyOf(this.#events, id) ?? (isNamed(id) ? id : undefined))
  }

  /** The path under today's names, less the unnamed nodes that have no counterpart. */
  path(path: TakenPath): TakenPath {
    if (this.isUnchanged) return path
    const nodes = new Map<string, [id: string, label: string]>()
    for (const node of path.labels) if (/^event:[@?]/.test(node[0])) nodes.set(node[0], node)
    for (const [then, now] of this.#steps) nodes.set(`step:${then}`, [`step:${now}`, now])
    for (const [then, now] of this.#events) {
      const label = this.blueprint.labelOf(this.blueprint.events.get(now)!)
      nodes.set(`event:${then}`, [`event:${now}`, label])
    }
    return {
      labels: path.labels.filter(([id]) => nodes.has(id)).map(([id]) => nodes.get(id)!),
      edges: path.edges
        .filter((edge) => edge.every((id) => nodes.has(id)))
        .map(([from, to]) => [nodes.get(from)![0], nodes.get(to)![0]]),
    }
  }
}

function keyOf(map: Map<string, string>, value: string): string | undefined {
  for (const [key, candidate] of map) if (candidate === value) return key
  return undefined
}
