import { globalSlot } from '../core/global-slot.ts'
import type { ChatMessage, MessageContent } from '../llm/types.ts'

interface PendingInput {
  userInput: MessageContent
  /** The length of the history as it was given. */
  position: number
}

const inputs = globalSlot('pending-inputs', () => new WeakMap<object, PendingInput>())

/** Says which message follows this history. */
export function notePendingInput(chatHistory: ChatMessage[], userInput: MessageContent): void {
  inputs.set(chatHistory, { userInput, position: chatHistory.length })
}

/**
 * Workflows written for `@llamaindex/server` give a model their `chatHistory` as it is, since there
 * it ends with the message to answer. For that very array, this puts the message in its place.
 */
export function withPendingInput(messages: readonly ChatMessage[]): readonly ChatMessage[] {
  const pending = inputs.get(messages)
  if (!pending) return messages
  const { userInput: content, position } = pending
  const isQuestion = ({ role, options }: ChatMessage): boolean =>
    role === 'user' && !options?.toolResult
  if (messages.slice(position).some(isQuestion)) return messages
  const firstCall = messages.findIndex(
    ({ options }, index) => index >= position && options?.toolCall,
  )
  return messages.toSpliced(firstCall < 0 ? messages.length : firstCall, 0, {
    role: 'user',
    content,
  })
}
