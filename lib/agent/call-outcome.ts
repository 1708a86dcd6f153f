import { isDeepStrictEqual } from 'node:util'
import { FlowhostError, isFlowhostError, messageOf } from '../core/error.ts'
import { parseJson } from '../core/json.ts'
import { logger, withoutSecrets } from '../core/log.ts'
import { currentScope } from '../core/scope.ts'
import { startSpan } from '../core/span.ts'
import type { ToolCall } from '../llm/types.ts'
import type { ApprovalDecision } from '../tools/approval.ts'
import type { AdmittedCall } from '../tools/tool-executor.ts'
import { isToolFailure, type ToolFailure, toolFailure } from '../tools/tool-failure.ts'
import { hasSources, outputText } from '../tools/tool-output.ts'
import { getContext } from '../workflow/index.ts'

export interface CallOutcome {
  /** What the model is told. */
  result: string
  isError: boolean
  /** What the tool returned. */
  raw?: unknown
}

export function outcomeOf(output: unknown): CallOutcome {
  return { result: outputText(output), isError: isToolFailure(output), raw: output }
}

/** The outcome of a call that never reached its tool. It is in the run's trace like any other. */
export function refusedCall({ name, input }: ToolCall, failure: ToolFailure): CallOutcome {
  const { kind, message } = failure.error
  const attributes = { 'gen_ai.tool.name': name }
  startSpan({ kind: 'tool', name, attributes, input }).end({
    error: new FlowhostError(kind, message),
  })
  return outcomeOf(failure)
}

/** Makes a timeout or a crash into a failure for the model. Only cancellation still throws. */
export async function caught<T>(action: () => Promise<T>): Promise<T | ToolFailure> {
  try {
    return await action()
  } catch (error) {
    const { signal, runId } = currentScope()
    signal?.throwIfAborted()
    logger().warn({ runId, err: error }, 'A tool call failed')
    const kind = isFlowhostError(error, 'tool_timeout') ? 'timeout' : 'crashed'
    return toolFailure(kind, withoutSecrets(messageOf(error)))
  }
}

const interrupted = toolFailure(
  'outcome-unknown',
  'Outcome unknown: the approved call was interrupted, and may or may not have taken effect. It was not repeated. Tell the user to check before trying again.',
)

/**
 * Runs a call so that a recovered run reuses its result. One that a person approved is not
 * repeated even if it was cut off, since they agreed to one execution.
 */
export async function runOnce(
  key: string,
  proposed: unknown,
  call: AdmittedCall,
  decision?: ApprovalDecision,
): Promise<CallOutcome> {
  let fresh: CallOutcome | undefined
  const stored = await getContext().once(
    `tool:${key}`,
    async () => storable((fresh = await runCall(proposed, call, decision))),
    call.needsApproval || decision ? { ifInterrupted: () => outcomeOf(interrupted) } : {},
  )
  return fresh ?? { ...stored, raw: stored.raw ?? parseJson(stored.result) ?? stored.result }
}

/** Runs a call. If its arguments are no longer those `proposed`, the model is told so. */
export async function runCall(
  proposed: unknown,
  call: AdmittedCall,
  decision?: ApprovalDecision,
): Promise<CallOutcome> {
  const outcome = outcomeOf(await caught(() => call.run(decision)))
  if (typeof proposed === 'string' || isDeepStrictEqual(call.args, proposed)) return outcome
  const note = `The user edited the arguments to ${JSON.stringify(call.args)} before approving.`
  return { ...outcome, result: `${note}\n${outcome.result}` }
}

/** A tool may return anything, so only its text is kept, and its sources as plain JSON. */
function storable({ raw, ...outcome }: CallOutcome): CallOutcome {
  if (!hasSources(raw)) return outcome
  const sourceNodes = parseJson(outputText(raw.sourceNodes))
  return { ...outcome, raw: { content: outcome.result, sourceNodes } }
}
