export type { AccessRule, AccessRules } from './access.ts'
export type { ArtifactSelection } from '../protocol/artifact.ts'
export {
  artifactTools,
  type ArtifactTools,
  type ArtifactToolsOptions,
} from './artifacts/artifact-tools.ts'
export {
  currentArtifacts,
  type IdentifiedArtifact,
  newArtifactId,
  showArtifact,
} from './artifacts/current-artifacts.ts'
export { saveChatFile } from './authoring/chat-file.ts'
export type { Identity, SignedIn, User } from './caller.ts'
export {
  artifactEvent,
  fileEvent,
  runEvent,
  sourceEvent,
  streamText,
  suggestionEvent,
  textDeltaEvent,
  textEndEvent,
  textStartEvent,
  type TextChunk,
} from './authoring/events.ts'
export type { Limits } from './limits.ts'
export {
  type Attachment,
  getMessageTextContent,
  type MessageLike,
  ServerMessage,
  toServerMessage,
} from './authoring/server-message.ts'
export { type RetrievedNode, toSourceEvent, toSourceNode } from './authoring/sources.ts'
export { getStoredFilePath } from './authoring/stored-file.ts'
export type {
  BodyMessage,
  ChatBody,
  FactoryContext,
  FilePart,
  WorkflowEntry,
  WorkflowFactory,
} from './authoring/workflow-factory.ts'
