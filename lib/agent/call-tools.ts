import { resultMessage } from '../llm/tool-call.ts'
import type { ChatMessage, ToolCall } from '../llm/types.ts'
import type { CallCounts } from '../tools/call-limits.ts'
import { defaultExecutor, type ToolExecutor } from '../tools/tool-executor.ts'
import { isToolFailure } from '../tools/tool-failure.ts'
import { findTool } from '../tools/tool-registry.ts'
import { type ToolSource, toolsIn } from '../tools/tool-source.ts'
import { currentAttempt, getContext } from '../workflow/context.ts'
import { type CallOutcome, caught, refusedCall, runCall } from './call-outcome.ts'

export interface CallToolsOptions {
  tools: ToolSource
  toolCalls: readonly ToolCall[]
  executor?: ToolExecutor
  /** Told about each call as it starts, with its position in `toolCalls`. */
  writeEvent?: (text: string, step: number) => void
}

const countsKey = 'flowhost.toolCallCounts'

/** Runs a model's calls in parallel. Every call gets one result message, also when it fails. */
export async function callTools(options: CallToolsOptions): Promise<ChatMessage[]> {
  return (await outcomesOfCalls(options)).map((outcome) => resultMessage(outcome.id, outcome))
}

export async function outcomesOfCalls({
  tools: source,
  toolCalls,
  executor = defaultExecutor,
  writeEvent,
}: CallToolsOptions): Promise<(CallOutcome & { id: string })[]> {
  const tools = toolsIn(source)
  const counts = runCounts()
  const results = toolCalls.map(async ({ id, name, input }, step) => {
    writeEvent?.(`Calling ${name} with ${JSON.stringify(input)}`, step)
    const tool = findTool(tools, name)
    const call = isToolFailure(tool)
      ? tool
      : await caught(() => executor.admit(tool, input, { callId: id, counts }))
    const outcome = isToolFailure(call)
      ? refusedCall({ id, name, input }, call)
      : await runCall(input, call)
    return { ...outcome, id }
  })
  return Promise.all(results)
}

/** Inside a workflow the counts live in its store, so limits hold for the whole run. */
function runCounts(): CallCounts {
  if (!currentAttempt()) return new Map()
  return getContext().store.update(
    countsKey,
    (counts?: CallCounts): CallCounts => counts ?? new Map(),
  )
}
