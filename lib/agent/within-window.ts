import { isFlowhostError } from '../core/error.ts'
import { fitMessages, promptBudget } from '../llm/fit-messages.ts'
import { estimateMessageTokens, estimateTokens } from '../llm/tokens.ts'
import type { ChatMessage, LLM } from '../llm/types.ts'
import type { Tool } from '../tools/types.ts'

export interface Prompt {
  llm: LLM
  messages: readonly ChatMessage[]
  tools: readonly Tool[]
  tokenLimit?: number
}

/** Calls `send` with as much of the conversation as fits, and once more with less if it did not. */
export async function withinWindow<T>(
  { llm, messages, tools, tokenLimit = Infinity }: Prompt,
  send: (fitted: ChatMessage[]) => Promise<T>,
  mayRetry: () => boolean = () => true,
): Promise<T> {
  const toolTokens = estimateTokens(JSON.stringify(tools.map(({ metadata }) => metadata)))
  // Read each time: a model learns its real window from the server's refusal.
  const room = (): number => Math.min(tokenLimit, promptBudget(llm.metadata) - toolTokens)
  const fitted = fitMessages(messages, room())
  try {
    return await send(fitted)
  } catch (error) {
    if (!isFlowhostError(error, 'context_length_exceeded') || !mayRetry()) throw error
    return send(fitMessages(messages, Math.min(room(), estimateMessageTokens(fitted) / 2)))
  }
}
