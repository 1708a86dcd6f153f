export type { User } from './caller.ts'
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
} from './events.ts'
export type { Limits } from './limits.ts'
export {
  type Attachment,
  getMessageTextContent,
  type MessageLike,
  ServerMessage,
  toServerMessage,
} from './server-message.ts'
export { type RetrievedNode, toSourceEvent, toSourceNode } from './sources.ts'
export { getStoredFilePath } from './stored-file.ts'
export type {
  ChatBody,
  FactoryContext,
  WorkflowEntry,
  WorkflowFactory,
} from './workflow-factory.ts'
