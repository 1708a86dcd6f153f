import { isFlowhostError, messageOf } from '../core/error.ts'
import { type ToolFailure, toolFailure } from './tool-failure.ts'
import type { ToolRequest } from './types.ts'

/** Nothing or `true` lets the call pass. `false` or a reason blocks it. */
export type GuardrailVerdict = void | boolean | string

export interface Guardrail {
  /** Runs before approval, and again on edited arguments. */
  before?(request: ToolRequest): GuardrailVerdict | Promise<GuardrailVerdict>
  /** Runs after the tool. Blocking keeps the output from the model and from the user. */
  after?(request: ToolRequest, output: unknown): GuardrailVerdict | Promise<GuardrailVerdict>
}

/** The first objection to a call. A guardrail that throws has objected. */
export async function firstObjection(
  guardrails: readonly Guardrail[],
  ask: (guardrail: Guardrail) => GuardrailVerdict | Promise<GuardrailVerdict>,
): Promise<ToolFailure | undefined> {
  for (const guardrail of guardrails) {
    let verdict: GuardrailVerdict
    try {
      verdict = await ask(guardrail)
    } catch (error) {
      if (isFlowhostError(error, 'cancelled')) throw error
      verdict = messageOf(error)
    }
    if (verdict === undefined || verdict === null || verdict === true) continue
    const reason = typeof verdict === 'string' && verdict
    return toolFailure('guardrail-blocked', reason || 'A guardrail blocked this call.')
  }
  return undefined
}
