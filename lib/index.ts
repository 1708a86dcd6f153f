import './core/load-env.ts'
import { shareWithReloadedCode } from './compiler/running-library.ts'
import * as ownExports from './index.ts'

export * from './agent/index.ts'
export * from './chat/index.ts'
export * from './compiler/index.ts'
export type { Json, JsonObject } from './core/json.ts'
export { fileUrl, type ProjectFolder, projectPath } from './core/project-folders.ts'
export type { SpanRecord, TokenUsage } from './core/span.ts'
export * from './llm/index.ts'
export { requireLlm } from './llm/settings.ts'
export { estimateTokens } from './llm/window/tokens.ts'
export type {
  AnswerStatus,
  DataPart,
  MessageMetadata,
  MessagePart,
  TextPart,
  UIMessage,
} from './protocol/message.ts'
export type {
  AnyArtifact,
  Artifact,
  CodeArtifact,
  DocumentArtifact,
  FilePartData,
  SourceNode,
  SourcesPartData,
} from './protocol/parts.ts'
export type { AskedQuestion, Reply } from './protocol/record.ts'
export type { Approval, ChatWait, Person } from './protocol/waiting.ts'
export * from './rag/index.ts'
export * from './server/index.ts'
export * from './tools/index.ts'
export * from './workflow/index.ts'

shareWithReloadedCode('flowhost', ownExports)
