export {
  agent,
  type AgentOptions,
  type AgentReference,
  multiAgent,
  type MultiAgentOptions,
  reactAgent,
} from './agent.ts'
export type {
  AgentReply,
  AgentResult,
  AgentRun,
  AgentWorkflow,
  AgentWorkflowOptions,
  AskOptions,
} from './agent-workflow.ts'
export type { ApprovalResponse, ToolApproval } from '../protocol/parts.ts'
export {
  type ApprovalAnswerEvent,
  approvalEvents,
  type ApprovalEvents,
  type ApprovalOptions,
} from './approval-question.ts'
export { callTools, type CallToolsOptions } from './call-tools.ts'
export { chatWithTools, type ChatWithToolsResponse } from './chat-with-tools.ts'
export * from './events.ts'
export type { AgentState, OpenCall } from './state.ts'
export type { CallingStyle, Member, Team, TeamLimits } from './team.ts'
