import { clip } from '../../core/clip.ts'
import {
  agentStreamEvent,
  type AgentToolCall,
  agentToolCallEvent,
  type AgentToolCallResult,
  agentToolCallResultEvent,
} from '../../agent/events.ts'
import { isRecord } from '../../core/json.ts'
import { roleOf } from '../../protocol/part-types.ts'
import type { EventPartData } from '../../protocol/parts.ts'
import { type RetrievedNode, toSourceEvent } from '../authoring/sources.ts'
import type { AnswerWriter, Frame } from './answer-writer.ts'

/** A card shows the start of a tool's output. The model has seen the rest. */
const shownOutputLength = 4000

/** Writes the parts that a workflow's event stands for. Returns false if it stands for none. */
export function writeEvent(
  writer: AnswerWriter,
  event: { data: unknown },
  attempt: number,
): boolean {
  if (agentStreamEvent.include(event)) {
    writer.writeLooseText(event.data.delta, attempt)
  } else if (agentToolCallEvent.include(event)) {
    writer.endLooseText(attempt)
    writer.write(toolCard(event.data), attempt)
  } else if (agentToolCallResultEvent.include(event)) {
    writer.write(toolCard(event.data), attempt)
    const nodes = sourceNodesOf(event.data.raw)
    if (nodes.length > 0) writer.write(toSourceEvent(nodes).data, attempt)
  } else {
    const frame = toFrame(event.data)
    if (!frame) return false
    writer.write(frame, attempt)
  }
  return true
}

/** The filter. It copies known fields only, so a workflow cannot forge the envelope. */
export function toFrame(part: unknown): Frame | undefined {
  if (!isRecord(part) || typeof part.type !== 'string') return undefined
  const { type } = part
  const id =
    typeof part.id === 'string' || typeof part.id === 'number' ? String(part.id) : undefined
  if (type === 'text-start' || type === 'text-end') return { type, id: id ?? 'text' }
  if (type === 'text-delta') {
    return typeof part.delta === 'string'
      ? { type, id: id ?? 'text', delta: part.delta }
      : undefined
  }
  if (!isDataType(type) || roleOf({ type }) === 'reserved') return undefined
  return { type, id, data: part.data ?? null, transient: part.transient === true || undefined }
}

function isDataType(type: string): type is `data-${string}` {
  return type.startsWith('data-')
}

function toolCard(call: AgentToolCall | AgentToolCallResult): Frame {
  const card: EventPartData = {
    title: call.toolName,
    status: 'pending',
    data: { input: call.toolKwargs },
  }
  if ('toolOutput' in call) {
    const { result, isError } = call.toolOutput
    card.status = isError ? 'error' : 'success'
    card.data = { input: call.toolKwargs, output: clip(String(result), shownOutputLength) }
  }
  return { type: 'data-event', id: call.toolId, data: card }
}

function sourceNodesOf(output: unknown): RetrievedNode[] {
  if (!isRecord(output) || !Array.isArray(output.sourceNodes)) return []
  return output.sourceNodes.filter(
    (source) => isRecord(source) && isRecord(source.node) && typeof source.node.id_ === 'string',
  )
}
