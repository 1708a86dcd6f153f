export { type AiSdkTool, type AiSdkToolOptions, fromAiSdkTool } from './ai-sdk-tool.ts'
export {
  type ApprovalDecision,
  type ApprovalPort,
  autoApprove,
  autoDeny,
  callbackApproval,
} from './approval.ts'
export type { CallCounts, ToolLimits } from './call-limits.ts'
export type { Guardrail, GuardrailVerdict } from './guardrail.ts'
export { type McpTools, mcpTools, type McpToolsOptions } from './mcp/mcp-tools.ts'
export type { McpCommand, McpEndpoint, McpServer } from './mcp/transport.ts'
export {
  type JsonSchema,
  tool,
  type ToolDefinition,
  type ToolFunction,
  type ToolOptions,
} from './tool.ts'
export {
  type AdmittedCall,
  type CallOptions,
  ToolExecutor,
  type ToolExecutorOptions,
} from './tool-executor.ts'
export { isToolFailure, ToolError, type ToolFailure, type ToolFailureKind } from './tool-failure.ts'
export { type ExportOptions, type OpenAIToolExport, ToolRegistry } from './tool-registry.ts'
export type { CallableTool, ToolSource } from './tool-source.ts'
export type {
  ApprovalRule,
  Tool,
  ToolContext,
  ToolRequest,
  ToolTarget,
  Validation,
} from './types.ts'
export { wiki, type WikiArticle, type WikiOptions } from './wiki.ts'
