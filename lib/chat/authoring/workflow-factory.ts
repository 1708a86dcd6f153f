import type { DataPart, MessagePart, TextPart, UIMessage } from '../../protocol/message.ts'
import type { Workflow } from '../../workflow/index.ts'
import type { User } from '../caller.ts'

export type FilePart = { type: 'file'; url: string; mediaType: string; filename?: string }

/** Typed so that it passes for the AI SDK's `UIMessage`. A client may send other parts too. */
export interface BodyMessage extends UIMessage {
  parts: (MessagePart & (TextPart | FilePart | DataPart))[]
}

/** The request's body, with the whole conversation in `messages` however it was sent. */
export interface ChatBody {
  id: string
  messages: BodyMessage[]
  workflow?: string
  [extra: string]: unknown
}

export interface FactoryContext<Person = User> {
  /** What the `auth` hook returned, or null without one. */
  user: Person | null
  /** Aborts when the run is cancelled or fails. */
  signal: AbortSignal
}

/** Makes the workflow for one request. It is called again to continue a paused or recovered run. */
export type WorkflowFactory<Person = User> = {
  // Declared as a method, so that a factory may type `messages` as its own AI SDK version does.
  create(chatBody: ChatBody, context: FactoryContext<Person>): Workflow | Promise<Workflow>
}['create']

export interface WorkflowEntry<Person = User> {
  factory: WorkflowFactory<Person>
  title?: string
  description?: string
  starterQuestions?: string[]
}

/** Workflows by name. The first is the default. */
export type WorkflowCatalog = ReadonlyMap<string, WorkflowEntry>
