import type { EventMatcher, EventTraits, WorkflowEvent } from './event.ts'
import type { Step } from './step.ts'

export type EventKey = EventTraits['key']

export interface WorkflowOptions<Result = unknown, State = unknown> {
  /** Shown in traces. */
  name?: string
  /** Milliseconds of work for a whole run. Waiting for a person, a time or an event does not count. */
  timeout?: number
  /** Prints each step as it starts and ends. */
  verbose?: boolean
  /** Makes the `state` of each new run. Default: an empty object. */
  state?: () => State
  /** Throw to refuse a saved run whose `state` this code cannot work with. It must not be async. */
  checkState?(state: State): void
  /** Events that come from outside, besides those made with `start: true`. */
  start?: EventMatcher
  /** Events that end a run, besides those made with `stop: true`. Gives `result` its type. */
  stop?: EventMatcher<Result>
}

/** A step that accepts some type of event, and the entries of its `accepts` that do. */
export interface Route {
  step: number
  slots: readonly number[]
}

const noRoutes: readonly Route[] = []

/** A workflow's steps, indexed for its runs. It never changes and holds nothing of any run. */
export class Blueprint {
  readonly steps: readonly Step[]
  readonly options: WorkflowOptions
  /** Every type of event that the steps mention, by id. */
  readonly events = new Map<string, WorkflowEvent>()
  readonly #ids = new Map<EventKey, string>()
  readonly #routes = new Map<EventKey, Route[]>()
  readonly #positions: Map<string, number>
  readonly #stops: Set<EventKey>
  #unnamed = 0

  constructor(steps: readonly Step[], options: WorkflowOptions = {}) {
    this.steps = steps
    this.options = options
    this.#positions = new Map(steps.map(({ name }, position) => [name, position]))
    this.#stops = new Set(options.stop?.members.map((type) => type.traits.key))
    steps.forEach((step, position) => this.#addRoutes(step, position))
    // Numbered last, so that a change to `emits` leaves the ids of accepted events alone.
    for (const step of steps) step.emits?.forEach((type) => this.#register(type))
    options.stop?.members.forEach((type) => this.#register(type))
  }

  step(position: number): Step {
    return this.steps[position]!
  }

  positionOf(name: string): number | undefined {
    return this.#positions.get(name)
  }

  routesOf(type: WorkflowEvent): readonly Route[] {
    return this.#routes.get(type.traits.key) ?? noRoutes
  }

  isStop({ traits }: WorkflowEvent): boolean {
    return traits.stop === true || this.#stops.has(traits.key)
  }

  /** The same in every process with this code. Undefined for an event with no name that no step mentions. */
  idOf({ traits }: WorkflowEvent): string | undefined {
    return traits.name === undefined ? this.#ids.get(traits.key) : `@${traits.name}`
  }

  labelOf(type: WorkflowEvent): string {
    const { name, debugLabel } = type.traits
    return name ?? debugLabel ?? this.idOf(type) ?? 'unnamed event'
  }

  #register(type: WorkflowEvent): void {
    if (this.#ids.has(type.traits.key)) return
    const id = this.idOf(type) ?? `event-${++this.#unnamed}`
    this.#ids.set(type.traits.key, id)
    this.events.set(id, type)
  }

  #addRoutes({ accepts }: Step, step: number): void {
    const slotsByKey = new Map<EventKey, number[]>()
    accepts.forEach(({ members }, slot) => {
      for (const type of members) {
        this.#register(type)
        append(slotsByKey, type.traits.key, slot)
      }
    })
    const width = (slot: number): number => accepts[slot]!.members.length
    for (const [key, slots] of slotsByKey) {
      // In [or(a, b), a], an `a` must try the entry that nothing else can fill first.
      append(this.#routes, key, { step, slots: slots.sort((a, b) => width(a) - width(b)) })
    }
  }
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}
