import { resultMessage } from '../../agent/call-outcome.ts'
import type { ChatMessage, ToolCall } from '../../llm/types.ts'
import type { TranscriptEntry } from '../../protocol/record.ts'

type Result = Extract<TranscriptEntry, { kind: 'result' }>

const noResult = {
  result: 'This call has no result: the answer was stopped, or the call was never approved.',
  isError: true,
}

/**
 * The tool calls and results of one question, as a model is told of them. `entries` span all its
 * answers, since a call that waited for approval has its result in the next one.
 */
export function pastRounds(entries: readonly TranscriptEntry[]): ChatMessage[] {
  const results = new Map<string, Result>()
  for (const entry of entries) if (entry.kind === 'result') results.set(entry.toolId, entry)
  const called = new Set<string>()

  function round(calls: { toolId: string; call: ToolCall }[], extras = {}): ChatMessage[] {
    const fresh = calls.filter(({ toolId }) => !called.has(toolId) && called.add(toolId))
    if (fresh.length === 0) return []
    const toolCall = fresh.map(({ toolId, call }) => ({
      ...call,
      input: results.get(toolId)?.input ?? call.input,
    }))
    return [
      // What the model said beside its calls is part of the answer's text.
      { role: 'assistant', content: '', options: { ...extras, toolCall } },
      ...fresh.map(({ toolId, call }) => resultMessage(call.id, results.get(toolId) ?? noResult)),
    ]
  }

  return entries.flatMap((entry) => {
    if (entry.kind === 'turn') return round(entry.calls, entry.extras)
    // A workflow with a tool loop of its own may report results and no turns.
    const { toolId, name, input } = entry
    return round([{ toolId, call: { id: toolId, name, input } }])
  })
}
