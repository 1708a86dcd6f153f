export { type AiSdkTool, fromAiSdkTool } from './ai-sdk-tool.ts'
export {
  type ApprovalDecision,
  type ApprovalPort,
  autoApprove,
  autoDeny,
  callbackApproval,
} from './approval.ts'
export type { ToolLimits } from './call-limits.ts'
export type { Guardrail } from './guardrail.ts'
export { type McpTools, mcpTools, type McpToolsOptions } from './mcp/mcp-tools.ts'
export { tool, type ToolDefinition, type ToolOptions } from './tool.ts'
export { type CallOptions, ToolExecutor, type ToolExecutorOptions } from './tool-executor.ts'
export { isToolFailure, ToolError, type ToolFailure } from './tool-failure.ts'
export { ToolRegistry } from './tool-registry.ts'
export type { ToolSource } from './tool-source.ts'
export type { Tool, ToolContext, ToolRequest, ToolTarget } from './types.ts'
export { wiki, type WikiOptions } from './wiki.ts'
