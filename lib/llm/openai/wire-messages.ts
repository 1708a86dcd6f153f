import type { ChatCompletionMessageParam as WireMessage } from 'openai/resources'
import { extractText } from '../extract-text.ts'
import type { ChatMessage, ToolCall } from '../types.ts'

const missingResult = 'This call was cancelled and has no result.'

/**
 * Converts a conversation, and repairs it on the way: servers refuse one unless every call has
 * its own id and exactly one result, right after it.
 */
export function toWireMessages(messages: readonly ChatMessage[]): WireMessage[] {
  const wire: WireMessage[] = []
  const usedIds = new Set<string>()
  const unanswered = new Map<string, { content: unknown }[]>()

  const addCalls = (message: ChatMessage, calls: ToolCall[]): void => {
    const renamed = calls.map((call) => ({ ...call, id: claimId(call.id, usedIds) }))
    wire.push(assistantMessage(message, renamed))
    for (const { id } of calls) unanswered.set(id, [])
    for (const [index, { id }] of renamed.entries()) {
      const result: WireMessage = { role: 'tool', tool_call_id: id, content: missingResult }
      unanswered.get(calls[index]!.id)?.push(result)
      wire.push(result)
    }
  }

  for (const message of messages) {
    const { role, content, options: { toolCall, toolResult } = {} } = message
    if (toolResult) {
      const text = extractText(content) || toolResult.result
      const slots = unanswered.get(toolResult.id)
      const slot = slots?.shift()
      if (slot) slot.content = text
      else if (!slots) wire.push({ role: 'user', content: `A tool returned: ${text}` })
    } else if (toolCall?.length) addCalls(message, toolCall)
    else if (role === 'user') wire.push({ role, content })
    else if (!extractText(content)) continue
    else if (role === 'assistant') wire.push(assistantMessage(message, []))
    else wire.push({ role: 'system', content: extractText(content) })
  }
  return wire
}

/** A replacement depends only on what came before, which keeps the server's prompt cache valid. */
function claimId(wanted: string, used: Set<string>): string {
  let id = wanted
  for (let count = used.size; !id || used.has(id); count++) {
    id = `call${String(count).padStart(5, '0')}`
  }
  used.add(id)
  return id
}

function assistantMessage({ content, options }: ChatMessage, calls: ToolCall[]): WireMessage {
  const toolCalls = calls.map(({ id, name, input, extraContent }) => ({
    id,
    type: 'function' as const,
    // Servers parse past arguments, and would refuse the whole request over broken ones.
    function: { name, arguments: typeof input === 'string' ? '{}' : JSON.stringify(input) },
    extra_content: extraContent,
  }))
  const extras = { reasoning_content: options?.reasoningContent }
  return {
    role: 'assistant',
    content: extractText(content) || null,
    tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
    ...extras,
  }
}
