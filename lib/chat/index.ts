export type { AccessRule, AccessRules } from './access.ts'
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
