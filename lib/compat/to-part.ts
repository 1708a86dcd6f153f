import { z } from 'zod'
import { isRecord } from '../core/json.ts'
import { builtInPart } from '../protocol/part-types.ts'

const agentStepSchema = z.object({
  agent: z.string(),
  text: z.string(),
  /** `current` counts from 0. */
  data: z.object({ current: z.number(), total: z.number() }).optional(),
})

/** `ui_event` becomes `data-ui_event`. A type that has the prefix stays as it is. */
export function prefixed(type: string): string {
  return type.startsWith('data-') ? type : `data-${type}`
}

/** The part that a payload of version 0.3 stands for. Any other value comes back as it is. */
export function toPart(payload: unknown): unknown {
  if (!isRecord(payload) || typeof payload.type !== 'string' || !('data' in payload)) return payload
  const step = payload.type === 'agent' && agentStepSchema.safeParse(payload.data).data
  if (!step) return { ...payload, type: prefixed(payload.type) }

  const { agent, text, data: progress } = step
  const description = progress ? `${text} (${progress.current + 1}/${progress.total})` : text
  // No later event ends such a step, so a pending card would spin for ever.
  return builtInPart('event', { title: agent, description, status: 'success' })
}
