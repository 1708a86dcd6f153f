import { FlowhostError } from '../core/error.ts'
import { isRecord } from '../core/json.ts'

export type ToolFailureKind =
  | 'invalid-arguments'
  | 'tool-error'
  | 'approval-denied'
  | 'guardrail-blocked'
  | 'run-limit-exceeded'
  | 'unknown-tool'
  | 'outcome-unknown'
  | 'timeout'
  | 'crashed'

/** An outcome that a model can act on, so it is a value and not an exception. */
export interface ToolFailure {
  error: { kind: ToolFailureKind; message: string }
}

/** Throw it from a tool for a failure that you expect, such as an unknown order number. */
export class ToolError extends FlowhostError {
  override readonly name = 'ToolError'

  constructor(message: string, options?: ErrorOptions) {
    super('tool_error', message, options)
  }
}

export function toolFailure(kind: ToolFailureKind, message: string): ToolFailure {
  return { error: { kind, message } }
}

export function isToolFailure(value: unknown): value is ToolFailure {
  if (!isRecord(value) || !isRecord(value.error)) return false
  return typeof value.error.kind === 'string' && typeof value.error.message === 'string'
}
