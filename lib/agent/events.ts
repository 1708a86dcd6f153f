import type { JsonObject } from '../core/json.ts'
import type { ChatMessage, MessageContent, ToolResult } from '../llm/types.ts'
import { defineEvent } from '../workflow/event.ts'
import { type StartEvent, workflowEvent } from '../workflow/index.ts'

export interface AgentInputData {
  /** The latest user message. */
  userInput: MessageContent
  /** The messages before it. */
  chatHistory?: ChatMessage[]
}

export interface AgentResultData {
  result: MessageContent
  /** The answer as a message, ready for the next turn's `chatHistory`. */
  message?: ChatMessage
  /** The answer as data, from an agent that has a `responseFormat`. */
  object?: unknown
}

export interface AgentStream {
  delta: string
  /** The text of this model turn so far. */
  response?: string
  currentAgentName?: string
  raw?: unknown
}

export interface AgentInput {
  /** The messages that the model is about to see. */
  input: ChatMessage[]
  currentAgentName: string
}

export interface AgentOutput {
  response: ChatMessage
  toolCalls: AgentToolCall[]
  currentAgentName: string
  raw?: unknown
}

export interface AgentToolCall {
  agentName: string
  toolName: string
  toolKwargs: JsonObject
  /** Names this call in its chat, even when the model repeats an id or gives none. */
  toolId: string
}

export interface AgentToolCallResult {
  toolName: string
  toolKwargs: JsonObject
  toolId: string
  /** What the model is told. */
  toolOutput: ToolResult
  /** What the tool returned. */
  raw?: unknown
}

/** Starts a chat workflow. */
export const startAgentEvent: StartEvent<AgentInputData, AgentResultData> = workflowEvent({
  name: 'startAgent',
  start: true,
})

/** Ends a chat workflow. */
export const stopAgentEvent = workflowEvent<AgentResultData>({ name: 'stopAgent', stop: true })

/** A piece of the answer. In chat it becomes text. */
export const agentStreamEvent = defineEvent<AgentStream>({
  name: 'agentStream',
  streamOnly: true,
  isTextPiece: true,
})

/** A model turn begins. */
export const agentInputEvent = workflowEvent<AgentInput>({ name: 'agentInput', streamOnly: true })

/** A model turn has ended. */
export const agentOutputEvent = workflowEvent<AgentOutput>({
  name: 'agentOutput',
  streamOnly: true,
})

/** A tool is about to run. In chat it becomes a pending card. */
export const agentToolCallEvent = workflowEvent<AgentToolCall>({
  name: 'agentToolCall',
  streamOnly: true,
})

/** A tool call has a result or an error. In chat it completes the card. */
export const agentToolCallResultEvent = workflowEvent<AgentToolCallResult>({
  name: 'agentToolCallResult',
  streamOnly: true,
})
