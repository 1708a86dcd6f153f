// All of `flowhost`, and the names that programs for `@llamaindex/server` 0.3 and 0.4 and
// `llamaindex` 0.11 use. A name that is listed here replaces the root's name.
import { shareWithReloadedCode } from '../compiler/running-library.ts'
import * as ownExports from './index.ts'

export * from '../index.ts'

export { streamText as writeResponseToStream } from '../chat/authoring/events.ts'
export { toSourceNode as toSourceEventNode } from '../chat/authoring/sources.ts'
export {
  agentRunEvent,
  type AgentRunEventData,
  type AgentStep,
  artifactEvent,
  humanInputEvent,
  sourceEvent,
  toAgentRunEvent,
  WorkflowEvent,
  workflowEvent,
} from './events.ts'
export {
  type Attachment,
  extractArtifactsFromAllMessages,
  extractArtifactsFromMessage,
  extractFileAttachments,
  extractFileAttachmentsFromMessage,
  extractLastArtifact,
  generateNextQuestions,
  type Message,
  type ServerFile,
  ServerMessage,
  toServerMessage,
} from './messages.ts'
export {
  type AzureOptions,
  type FormatParams,
  OpenAI,
  openai,
  OpenAIEmbedding,
  Settings,
  type ToolCallLLM,
} from './models.ts'
export * from './part-names.ts'
export type { Artifact, FilePart } from './part-names.ts'
export {
  LlamaIndexServer,
  type LlamaIndexServerOptions,
  type RequestBody,
  type WorkflowFactory,
} from './server.ts'
export {
  getSourceNodesFromToolOutput,
  type NodeWithScore,
  type SimpleDocumentStore,
  storageContextFromDefaults,
} from './storage.ts'
export { documentGenerator } from './tools/document-generator.ts'
export { interpreter, type InterpreterOutput } from './tools/interpreter.ts'
export {
  callSingleTool,
  callTools,
  chatWithTools,
  type ChatWithToolsResponse,
  getToolCallsFromResponse,
  type ToolCall,
} from './tools/tool-loop.ts'
export {
  type AnyZodSchema,
  type BaseToolWithCall,
  FunctionTool,
  tool,
  type ToolDefinition,
  type ToolOptions,
} from './tools/tool.ts'

shareWithReloadedCode('flowhost/compat', ownExports)
