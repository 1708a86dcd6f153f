import { isDeepStrictEqual } from 'node:util'
import { fitMessages, promptBudget, startsTurn } from '../llm/window/fit-messages.ts'
import { notify } from '../llm/notify.ts'
import { refitting } from '../llm/window/refitting.ts'
import { estimateToolTokens } from '../llm/window/tokens.ts'
import type { ChatMessage, LLM } from '../llm/types.ts'
import type { Tool } from '../tools/types.ts'

export interface Prompt {
  llm: LLM
  messages: readonly ChatMessage[]
  tools: readonly Tool[]
  tokenLimit?: number
}

/** Calls `send` with as much of the conversation as fits, and again with less if it did not. */
export function withinWindow<T>(
  { llm, messages, tools, tokenLimit = Infinity }: Prompt,
  send: (fitted: ChatMessage[]) => Promise<T>,
): Promise<T> {
  return refitting(llm, ({ metadata }) => {
    const room = Math.min(tokenLimit, promptBudget(metadata) - estimateToolTokens(tools))
    const fitted = fitMessages(messages, room)
    if (!isDeepStrictEqual(fitted.findLast(startsTurn), messages.findLast(startsTurn))) {
      notify('The message was too long for the model, which saw only its start and its end.')
    }
    return send(fitted)
  })
}
