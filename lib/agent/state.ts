import type { ChatMessage, ToolCall } from '../llm/types.ts'
import type { CallCounts } from '../tools/call-limits.ts'

/** A tool call of the latest model turn. */
export interface OpenCall {
  /** As the model wrote it, with the id that the model knows. */
  call: ToolCall
  /** The id that users and events see. */
  toolId: string
  /** Names the call for `once`, and is the tool's idempotency key. */
  key: string
  result?: ChatMessage
}

/** All that an agent run knows. It is plain data, so a run can be stored between any two steps. */
export interface AgentState {
  /** The turns before this run. */
  history: ChatMessage[]
  /** The user's input, and what this run has added. */
  messages: ChatMessage[]
  currentAgentName: string
  /** The agent that takes over once the open calls have their results. */
  nextAgentName?: string
  /** The name of the agent that spoke, for each model turn so far. */
  turns: string[]
  handoffs: number
  openCalls: OpenCall[]
  toolIds: string[]
  callCounts: CallCounts
  /** Whether the conversation came from the agent's `memory`, and so goes back there. */
  usesMemory: boolean
}

export function initialState(currentAgentName: string): AgentState {
  return {
    history: [],
    messages: [],
    currentAgentName,
    turns: [],
    handoffs: 0,
    openCalls: [],
    toolIds: [],
    callCounts: new Map(),
    usesMemory: false,
  }
}
