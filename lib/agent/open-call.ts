import { randomUUID } from 'node:crypto'
import type { JsonObject } from '../core/json.ts'
import type { ToolCall } from '../llm/types.ts'
import type { AgentToolCall } from './events.ts'
import type { AgentState, OpenCall } from './state.ts'

/**
 * Gives a call its public id. The model's own id will do only while it cannot have been used
 * before, and earlier turns of a chat arrive as text, without their ids.
 */
export function openCall(call: ToolCall, state: AgentState): OpenCall {
  const key = randomUUID()
  const isFirstTurn = state.history.every(({ role }) => role === 'system')
  const isUnused = isFirstTurn && call.id !== '' && !state.toolIds.includes(call.id)
  const toolId = isUnused ? call.id : `${call.id || 'call'}_${key.slice(0, 8)}`
  state.toolIds.push(toolId)
  return { call, toolId, key }
}

export function describeCall({ call, toolId }: OpenCall, agentName: string): AgentToolCall {
  const toolKwargs: JsonObject = typeof call.input === 'string' ? {} : call.input
  return { agentName, toolName: call.name, toolKwargs, toolId }
}
