// Version 0.3 sends `{ type: 'artifact', data }` where the chat expects `data-artifact`. These
// events take either form.
import { randomUUID } from 'node:crypto'
import * as chat from '../chat/authoring/events.ts'
import type { AnyArtifact, SourcesPartData } from '../protocol/parts.ts'
import { defineEvent } from '../workflow/event.ts'
import * as engine from '../workflow/index.ts'
import { prefixed, toPart } from './to-part.ts'

export type WorkflowEvent<T = unknown> = engine.WorkflowEvent<T>

/** A base for classes of stream-only events: `class Progress extends WorkflowEvent<Part> {}`. */
export const WorkflowEvent: typeof engine.WorkflowEvent = class<T> extends engine.WorkflowEvent<T> {
  constructor(data: T) {
    super(toPart(data) as T)
  }
}

/**
 * Makes a type of event. One with a payload of `{ type, data }` that no step accepts is shown in
 * the chat, whether or not its `type` starts with `data-`.
 */
export function workflowEvent<T = void>(options?: engine.EventOptions<T>): WorkflowEvent<T> {
  return takingEitherForm(engine.workflowEvent(options))
}

/** Makes a type of event that puts a question to a person. Its `type` needs no `data-` prefix. */
export function humanInputEvent<T = unknown>(
  options?: engine.HumanInputOptions,
): WorkflowEvent<engine.HumanInput<T>> {
  const type = engine.humanInputEvent<T>(options)
  const make = type.with
  type.with = (data) =>
    make(typeof data?.type === 'string' ? { ...data, type: prefixed(data.type) } : data)
  return type
}

/** Opens a document or code in the canvas. */
export const artifactEvent = takingEitherForm<{
  type: 'artifact' | 'data-artifact'
  id?: string
  data: AnyArtifact
}>(chat.artifactEvent)

/** Lists the passages that the answer may cite. */
export const sourceEvent = takingEitherForm<{
  type: 'sources' | 'data-sources'
  id?: string
  data: SourcesPartData
}>(chat.sourceEvent)

export interface AgentStep {
  agent: string
  text: string
  type: 'text' | 'progress'
  /** The step's position among `total`, from 0. */
  current?: number
  total?: number
}

export interface AgentRunEventData {
  type: 'agent'
  data: Pick<AgentStep, 'agent' | 'text' | 'type'> & {
    data?: { id: string; current: number; total: number }
  }
}

/** Shows what an agent is doing, as a card. */
export const agentRunEvent = workflowEvent<AgentRunEventData>({
  name: 'agentRunEvent',
  streamOnly: true,
})

export function toAgentRunEvent({
  current = 0,
  total = 1,
  ...step
}: AgentStep): engine.WorkflowEventData<AgentRunEventData> {
  const data = total > 1 ? { id: randomUUID(), current, total } : undefined
  return agentRunEvent.with({ type: 'agent', data: { ...step, data } })
}

/** Types with one name are one event, so a step that accepts either gets both. */
function takingEitherForm<T>({ traits }: WorkflowEvent): WorkflowEvent<T> {
  return defineEvent({ ...traits, shownAs: toPart })
}
