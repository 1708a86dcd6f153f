import type { Approvers } from '../core/approvers.ts'
import type { ToolMetadata } from '../llm/types.ts'
import type { ToolFailure } from './tool-failure.ts'

/** Where a registry offers a tool: to Flowhost's agents, or in one of its exports. */
export type ToolTarget = 'agent' | 'openai' | 'ai-sdk'

/** What a tool learns about the call that it is serving. */
export interface ToolContext {
  callId: string
  /** Stays the same if the call is repeated after a crash. Pass it to services that take one. */
  idempotencyKey: string
  /** Aborts when the call times out or its run is cancelled. */
  signal: AbortSignal
}

// Declared as a method, so that a tool with typed input still counts as a `Tool`.
export type ApprovalRule<Input> =
  boolean | { rule(input: Input): boolean | Promise<boolean> }['rule']

export type Validation<Input> = { input: Input } | { problem: string }

export interface Tool<Input = unknown, Output = unknown> {
  readonly metadata: ToolMetadata
  readonly needsApproval?: ApprovalRule<Input>
  readonly approvers?: Approvers
  readonly approvalTimeout?: number
  readonly timeout?: number
  readonly targets?: readonly ToolTarget[]
  /** Runs the tool through a default executor, which has no one to ask for approval. */
  call(args?: unknown): Promise<Output | ToolFailure>
  /** For executors. */
  validate(args: unknown): Promise<Validation<Input>>
  /** For executors: the bare function, with no checks. */
  execute(input: Input, context: ToolContext): Output | Promise<Output>
}

/** A call, as guardrails and approval ports see it. */
export interface ToolRequest {
  toolCallId: string
  toolName: string
  /** The model's or the approver's arguments as they will run, with `"1"` read as 1 and the like. */
  args: unknown
}
