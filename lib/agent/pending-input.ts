import { currentScope } from '../core/scope.ts'
import { extractText } from '../llm/extract-text.ts'
import { startsTurn } from '../llm/window/fit-messages.ts'
import type { ChatMessage } from '../llm/types.ts'
import type { AgentInputData } from './events.ts'

declare module '../core/scope.ts' {
  interface Scope {
    /** What the server started the run with. Absent once the run has been continued. */
    input?: AgentInputData
  }
}

/**
 * Workflows written for `@llamaindex/server` give a model their `chatHistory` as it is, since there
 * it ends with the message to answer. Where `messages` asks just the questions of the run's
 * history, this puts that message in its place.
 */
export function withPendingInput(messages: readonly ChatMessage[]): readonly ChatMessage[] {
  const { input } = currentScope()
  if (!input) return messages
  const [asked, before] = [messages, input.chatHistory ?? []].map((list) =>
    list.filter(startsTurn).map(({ content }) => extractText(content)),
  ) as [string[], string[]]
  if (asked.length !== before.length || asked.at(-1) !== before.at(-1)) return messages

  const last = messages.findLastIndex(startsTurn)
  const firstCall = messages.findIndex(({ options }, index) => index > last && options?.toolCall)
  const question: ChatMessage = { role: 'user', content: input.userInput }
  return messages.toSpliced(firstCall < 0 ? messages.length : firstCall, 0, question)
}
