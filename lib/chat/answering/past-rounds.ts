import { resultMessage } from '../../llm/tool-call.ts'
import type { ChatMessage, ToolCall } from '../../llm/types.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { MessageMemory, TranscriptEntry } from '../../protocol/record.ts'

type Result = Extract<TranscriptEntry, { kind: 'result' }>

const noResult = {
  result: 'This call has no result: the answer was stopped, or the call has not been approved.',
  isError: true,
}

/** A call that someone else approved has its result in a late answer, perhaps many questions on. */
export function withResultsAtCalls(
  conversation: UIMessage[],
  memories: Map<string, MessageMemory>,
): Map<string, MessageMemory> {
  if (memories.size === 0) return memories
  const callers = new Map<string, TranscriptEntry[]>()
  for (const { id, metadata } of conversation) {
    const transcript = memories.get(id)?.transcript ?? []
    for (const entry of transcript.splice(0)) {
      if (entry.kind === 'turn')
        for (const { toolId } of entry.calls) callers.set(toolId, transcript)
      const caller = entry.kind === 'result' && metadata?.late && callers.get(entry.toolId)
      ;(caller || transcript).push(entry)
    }
  }
  return memories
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
