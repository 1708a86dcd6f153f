import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { Blueprint } from '../blueprint.ts'
import type { TakenPath } from '../graph.ts'
import { parseWith } from '../schema.ts'
import { format1Schema, type Stored } from './format.ts'
import { isNamed, type Outline, outlineOf, type StepOutline } from './outline.ts'
import { damaged } from './refusals.ts'

const acceptsSchema = z.array(z.array(z.string()))

/**
 * Format 1 knows of each step only its name and the ids of what it accepts, and for unnamed ones
 * both are positions. If those and the events' labels agree with today's, the workflow has to be
 * taken for unchanged. Otherwise only names count.
 */
export function fromFormat1(snapshot: unknown, blueprint: Blueprint): Stored {
  const parsed = parseWith(format1Schema, snapshot, 'invalid_snapshot', 'The snapshot')
  const { fingerprint, ...stored } = parsed
  const steps = fingerprint.map(([name, accepts]) => outlineStep(name, accepts))
  const now = outlineOf(blueprint)
  const seemsUnchanged =
    isDeepStrictEqual(acceptsByStep(steps), acceptsByStep(now.steps)) &&
    hasSameLabels(stored.path, blueprint)
  const outline = seemsUnchanged ? now : { steps, events: unnamedEvents(steps) }
  return { ...stored, outline, interrupted: [], waits: [], waited: 0, listens: [] }
}

function outlineStep(name: string, accepts: string): StepOutline {
  try {
    const looks = /^step-\d+$/.test(name) ? '' : undefined
    return { name, accepts: acceptsSchema.parse(JSON.parse(accepts)), emits: [], code: '', looks }
  } catch (error) {
    throw damaged(`it does not say what the step "${name}" accepts`, error)
  }
}

function acceptsByStep(steps: StepOutline[]): Map<string, string[][]> {
  return new Map(steps.map(({ name, accepts }) => [name, accepts.map((ids) => ids.toSorted())]))
}

function hasSameLabels({ labels }: TakenPath, blueprint: Blueprint): boolean {
  return labels.every(([node, label]) => {
    if (!node.startsWith('event:event-')) return true
    const type = blueprint.events.get(node.slice('event:'.length))
    return type !== undefined && blueprint.labelOf(type) === label
  })
}

function unnamedEvents(steps: StepOutline[]): Outline['events'] {
  const ids = new Set(steps.flatMap(({ accepts }) => accepts.flat()))
  return [...ids].filter((id) => !isNamed(id)).map((id) => ({ id, kind: '', label: '' }))
}
