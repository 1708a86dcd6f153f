import { randomUUID } from 'node:crypto'
import type { JsonObject } from '../core/json.ts'
import { currentScope } from '../core/scope.ts'
import type { ToolCall } from '../llm/types.ts'
import type { AgentToolCall } from './events.ts'
import type { AgentState, OpenCall } from './state.ts'

/**
 * Gives a call its public id, by which an approval names it. The model's own id will do only while
 * it cannot have been used before: in a chat's first turn, if that has no other branch.
 */
export function openCall(call: ToolCall, state: AgentState): OpenCall {
  const key = randomUUID()
  const isFirstTurn =
    !currentScope().chat?.hasOtherBranches && state.history.every(({ role }) => role === 'system')
  const isUnused = isFirstTurn && call.id !== '' && !state.toolIds.includes(call.id)
  const toolId = isUnused ? call.id : `${call.id || 'call'}_${key.slice(0, 8)}`
  state.toolIds.push(toolId)
  return { call, toolId, key }
}

export function describeCall({ call, toolId }: OpenCall, agentName: string): AgentToolCall {
  const toolKwargs: JsonObject = typeof call.input === 'string' ? {} : call.input
  return { agentName, toolName: call.name, toolKwargs, toolId }
}
