import type { ChatMessage } from '../types.ts'

/** A message as traces hold it, which is the shape of Chat Completions whatever the provider. */
export function spanMessage({ role, content, options }: ChatMessage): object {
  const { toolCall = [], toolResult } = options ?? {}
  if (toolResult) return { role: 'tool', tool_call_id: toolResult.id, content }
  const calls = toolCall.map(({ id, name, input }) => ({
    id,
    function: { name, arguments: input },
  }))
  return { role, content, ...(calls.length > 0 && { tool_calls: calls }) }
}
