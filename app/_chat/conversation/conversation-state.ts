import type { ArtifactEdit } from '../../../lib/protocol/artifact-edit.ts'
import type { ChatWait } from '../../../lib/protocol/waiting.ts'

export interface ConversationState {
  /** A `new` chat is not on the server yet. A `missing` one is deleted, or someone else's. */
  phase: 'new' | 'loading' | 'open' | 'missing' | 'failed'
  /** An answer is on its way. */
  isBusy: boolean
  /** The server has yet to take the message that it will answer. */
  isSending: boolean
  isReconnecting: boolean
  title?: string
  workflow?: string
  /** Why the last action failed. */
  problem?: string
  edits: ArtifactEdit[]
  /** What the chat's runs wait for. Each may add an answer unasked. */
  waits: ChatWait[]
}

export const initialState: ConversationState = {
  phase: 'new',
  isBusy: false,
  isSending: false,
  isReconnecting: false,
  edits: [],
  waits: [],
}
