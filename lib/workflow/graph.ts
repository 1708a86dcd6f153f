import type { Blueprint } from './blueprint.ts'
import { typeOf, type WorkflowEvent } from './event.ts'
import type { Job } from './run-state.ts'

/** Steps and events, with what a run went through marked as `taken`. */
export interface WorkflowGraph {
  nodes: { id: string; kind: 'step' | 'event'; label: string; taken: boolean }[]
  edges: { from: string; to: string; taken: boolean }[]
}

/** The nodes and edges that a run went through, as a snapshot stores them. */
export interface TakenPath {
  labels: [id: string, label: string][]
  edges: [from: string, to: string][]
}

export const noPath: TakenPath = { labels: [], edges: [] }

/** Gathers nodes and edges without repeats. */
class Sketch {
  readonly labels: Map<string, string>
  readonly edges = new Map<string, [string, string]>()
  readonly #blueprint: Blueprint

  constructor(blueprint: Blueprint, { labels, edges }: TakenPath = noPath) {
    this.#blueprint = blueprint
    this.labels = new Map(labels)
    for (const [from, to] of edges) this.link(from, to)
  }

  step(position: number): string {
    const { name } = this.#blueprint.step(position)
    return this.#node(`step:${name}`, name)
  }

  event(type: WorkflowEvent): string {
    const label = this.#blueprint.labelOf(type)
    return this.#node(`event:${this.#blueprint.idOf(type) ?? `?${label}`}`, label)
  }

  link(from: string, to: string): void {
    this.edges.set(JSON.stringify([from, to]), [from, to])
  }

  #node(id: string, label: string): string {
    this.labels.set(id, label)
    return id
  }
}

/** Notes which events each step received and sent, in space that does not grow with the run. */
export class PathRecorder {
  readonly #blueprint: Blueprint
  readonly #earlier: TakenPath
  readonly #received: Set<WorkflowEvent>[] = []
  readonly #sent: Set<WorkflowEvent>[] = []
  readonly #fromOutside = new Set<WorkflowEvent>()

  constructor(blueprint: Blueprint, earlier: TakenPath) {
    this.#blueprint = blueprint
    this.#earlier = earlier
  }

  noteJob({ step, events }: Job): void {
    const types = (this.#received[step] ??= new Set())
    for (const event of events) types.add(typeOf(event))
  }

  noteSent(type: WorkflowEvent, step?: number): void {
    const types = step === undefined ? this.#fromOutside : (this.#sent[step] ??= new Set())
    types.add(type)
  }

  /** The steps that have sent each type of event since the run began or was resumed. */
  senders(): [type: WorkflowEvent, step: number | undefined][] {
    const senders: [WorkflowEvent, number | undefined][] = []
    for (const type of this.#fromOutside) senders.push([type, undefined])
    this.#sent.forEach((types, step) => types.forEach((type) => senders.push([type, step])))
    return senders
  }

  path(): TakenPath {
    const sketch = new Sketch(this.#blueprint, this.#earlier)
    this.#received.forEach((types, step) => {
      for (const type of types) sketch.link(sketch.event(type), sketch.step(step))
    })
    for (const [type, step] of this.senders()) {
      const event = sketch.event(type)
      if (step !== undefined) sketch.link(sketch.step(step), event)
    }
    return { labels: [...sketch.labels], edges: [...sketch.edges.values()] }
  }
}

/** What the steps declare, together with whatever else a run went through. */
export function buildGraph(blueprint: Blueprint, path: TakenPath = noPath): WorkflowGraph {
  const all = new Sketch(blueprint)
  blueprint.steps.forEach(({ accepts, emits = [] }, position) => {
    for (const type of accepts.flatMap(({ members }) => members)) {
      all.link(all.event(type), all.step(position))
    }
    for (const type of emits) all.link(all.step(position), all.event(type))
  })

  const taken = new Sketch(blueprint, path)
  return {
    nodes: [...new Map([...all.labels, ...taken.labels])].map(([id, label]) => ({
      id,
      kind: id.startsWith('step:') ? 'step' : 'event',
      label,
      taken: taken.labels.has(id),
    })),
    edges: [...new Map([...all.edges, ...taken.edges])].map(([key, [from, to]]) => ({
      from,
      to,
      taken: taken.edges.has(key),
    })),
  }
}
