import { z } from 'zod'
import type { Blueprint } from '../blueprint.ts'
import { digest } from '../digest.ts'
import type { WorkflowEvent } from '../event.ts'
import type { Step } from '../step.ts'
import { callerDigest, codeDigest, shapeDigest } from './source-digest.ts'

const ids = z.array(z.string())

const stepSchema = z.object({
  name: z.string(),
  accepts: z.array(ids),
  emits: ids,
  /** A digest of the handler's source. Empty where it is not known. */
  code: z.string(),
  /** Only for a step without a name of its own: all that can tell it from the others. */
  looks: z.string().optional(),
  /** Only for one that looks like another: a digest of the file that added it. */
  file: z.string().optional(),
})

const eventSchema = z.object({
  id: z.string(),
  /** Empty where it is not known. */
  kind: z.string(),
  label: z.string(),
})

export const outlineSchema = z.object({
  steps: z.array(stepSchema),
  /** The events without a name, in the order in which the program made them. */
  events: z.array(eventSchema),
})

/** What a snapshot knows of the workflow that wrote it, to find its steps and events again. */
export type Outline = z.infer<typeof outlineSchema>
export type StepOutline = z.infer<typeof stepSchema>
export type EventOutline = z.infer<typeof eventSchema>

const outlines = new WeakMap<Blueprint, Outline>()

export const isNamed = (eventId: string): boolean => eventId.startsWith('@')

export function outlineOf(blueprint: Blueprint): Outline {
  let outline = outlines.get(blueprint)
  if (!outline) outlines.set(blueprint, (outline = draw(blueprint)))
  return outline
}

/** The same for all snapshots that were taken with the same steps and events. */
export function outlineDigest({ outline = null }: Record<string, unknown>): string {
  return digest(JSON.stringify(outline))
}

export function outlineEvent(id: string, type: WorkflowEvent, blueprint: Blueprint): EventOutline {
  const { asks, readAnswer, debugLabel = '' } = type.traits
  const kind = asks ? 'question' : readAnswer ? 'answer' : blueprint.isStop(type) ? 'stop' : 'plain'
  return { id, kind, label: debugLabel }
}

export function takersOf({ steps }: Outline, eventId: string): StepOutline[] {
  return steps.filter(({ accepts }) => accepts.some((entry) => entry.includes(eventId)))
}

function draw(blueprint: Blueprint): Outline {
  const steps = blueprint.steps.map((step) => outlineStep(step, blueprint))
  blueprint.steps.forEach(({ origin }, position) => {
    const step = steps[position]!
    // Closures of one function differ only in what they captured, which cannot be seen. That the
    // file is unchanged is then the only sign that they still stand in the same order.
    const hasDouble = origin && steps.some((other) => other !== step && other.looks === step.looks)
    const file = hasDouble && callerDigest(origin)
    if (file) step.file = file
  })
  const events = [...blueprint.events]
    .filter(([id]) => !isNamed(id))
    .sort(([, a], [, b]) => a.traits.serial - b.traits.serial)
    .map(([id, type]) => outlineEvent(id, type, blueprint))
  return { steps, events }
}

function outlineStep(step: Step, blueprint: Blueprint): StepOutline {
  const { name, accepts, emits = [], handler, origin } = step
  const idOf = (type: WorkflowEvent): string => blueprint.idOf(type)!
  const markOf = (type: WorkflowEvent): string => {
    const { id, kind, label } = outlineEvent(idOf(type), type, blueprint)
    return isNamed(id) ? id : `${kind} ${label}`
  }
  const marks = (): string[][] => accepts.map(({ members }) => members.map(markOf).sort())
  return {
    name,
    accepts: accepts.map(({ members }) => members.map(idOf)),
    emits: emits.map(idOf),
    code: codeDigest(handler),
    ...(origin && { looks: digest(JSON.stringify([shapeDigest(handler), marks()])) }),
  }
}
