export {
  agent,
  type AgentOptions,
  multiAgent,
  type MultiAgentOptions,
  reactAgent,
} from './agent.ts'
export type { AgentReply, AgentResult, AgentRun, AgentWorkflow } from './agent-workflow.ts'
export { callTools, type CallToolsOptions } from './call-tools.ts'
export { chatWithTools, type ChatWithToolsResponse } from './chat-with-tools.ts'
export * from './events.ts'
