import { type ChatMessage, extractText, type ModelSource, toLLM } from '../../llm/index.ts'
import { estimateTokens } from '../../llm/window/tokens.ts'
import { roomBeside } from './token-budget.ts'

const instructions =
  "Rewrite the user's last message so that it can be understood without the conversation. Keep its language. Do not answer it: reply with the rewritten message alone."

/** The latest whole turns that fit, as text, without system messages or tool traffic. */
export function recentTurns(history: readonly ChatMessage[], maxTokens: number): ChatMessage[] {
  const kept: ChatMessage[] = []
  let room = maxTokens
  for (const { role, content, options } of history.toReversed()) {
    const text = extractText(content)
    if (role === 'system' || options?.toolResult || !text) continue
    room -= estimateTokens(text) + 4
    if (room < 0) break
    kept.push({ role, content: text })
  }
  return kept.slice(0, kept.findLastIndex(({ role }) => role === 'user') + 1).reverse()
}

/** Turns a follow-up such as "And abroad?" into a question that can be searched for. */
export async function standaloneQuestion(
  model: ModelSource,
  message: string,
  history: readonly ChatMessage[] = [],
): Promise<string> {
  if (history.length === 0) return message
  const llm = toLLM(model)
  const turns = recentTurns(history, roomBeside(llm, instructions + message))
  if (turns.length === 0) return message
  const response = await llm.chat({
    messages: [
      { role: 'system', content: instructions },
      ...turns,
      { role: 'user', content: message },
    ],
  })
  return extractText(response.message.content).trim() || message
}
