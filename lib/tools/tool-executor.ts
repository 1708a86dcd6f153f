import { randomUUID } from 'node:crypto'
import { FlowhostError, isFlowhostError, messageOf } from '../core/error.ts'
import { withoutSecrets } from '../core/log.ts'
import { currentScope, scopedSignal, withScope } from '../core/scope.ts'
import { inSpan, type SpanEnd } from '../core/span.ts'
import { warnOfUnknownOptions } from '../core/unknown-options.ts'
import { Deadline, untilAborted } from '../core/deadline.ts'
import { parseArguments } from '../llm/tool-call.ts'
import type { ApprovalDecision, ApprovalPort } from './approval.ts'
import { type CallCounts, countCall, CountsByRun, type ToolLimits } from './call-limits.ts'
import { firstObjection, type Guardrail } from './guardrail.ts'
import { isToolFailure, type ToolFailure, toolFailure } from './tool-failure.ts'
import type { Tool, ToolRequest } from './types.ts'
import { validateArguments } from './validate-arguments.ts'

export interface ToolExecutorOptions {
  /** Without one, an agent pauses to ask its user, and any other caller is denied. */
  approval?: ApprovalPort | (() => ApprovalPort)
  guardrails?: Guardrail | readonly Guardrail[]
  limits?: ToolLimits
}

export interface CallOptions {
  callId?: string
  idempotencyKey?: string
  signal?: AbortSignal
  /** Calls with one id share the limits. Default: the chat run's; otherwise a call is its own run. */
  runId?: string
  /** For callers that store a run's counts themselves. */
  counts?: CallCounts
}

/** A call that has passed validation, the limits and the guardrails. */
export interface AdmittedCall<Output = unknown> {
  needsApproval: boolean
  /** As they were given. After `run`, these are the approver's edits, if there were any. */
  args: unknown
  /** What to show an approver: the call as it would run, with `"1"` read as 1 and the like. */
  readonly request: ToolRequest
  /** Give a `decision` that was reached elsewhere; otherwise `approval` is asked if need be. */
  run(decision?: ApprovalDecision): Promise<Output | ToolFailure>
}

interface Checked<Input> {
  request: ToolRequest
  input: Input
}

const callOptionNames = ['callId', 'idempotencyKey', 'signal', 'runId', 'counts']
const defaultTimeout = 300_000

/** The one way in which tools run. It holds no state of a run, so agents may share it. */
export class ToolExecutor {
  readonly approval: ApprovalPort | undefined
  readonly #guardrails: readonly Guardrail[]
  readonly #limits: ToolLimits
  readonly #countsByRun = new CountsByRun()

  constructor(options: ToolExecutorOptions = {}) {
    const { approval, guardrails = [], limits = {} } = options
    warnOfUnknownOptions('ToolExecutor', options, ['approval', 'guardrails', 'limits'], {
      maxCalls: 'limits.maxCalls',
      maxCallsPerTool: 'limits.maxCallsPerTool',
      timeout: 'limits.timeout',
    })
    warnOfUnknownOptions("ToolExecutor's limits", limits, [
      'maxCalls',
      'maxCallsPerTool',
      'timeout',
    ])
    this.approval = typeof approval === 'function' ? approval() : approval
    if (approval && typeof this.approval?.decide !== 'function') {
      throw new FlowhostError(
        'invalid_executor',
        'approval must be autoApprove(), autoDeny() or callbackApproval(callback).',
      )
    }
    this.#guardrails = [guardrails].flat()
    for (const guardrail of this.#guardrails) {
      // A guardrail may be an object with state and methods of its own.
      if (guardrail.before || guardrail.after) continue
      if (typeof guardrail === 'function') {
        const message = 'A guardrail is an object: give your function as { before } or { after }.'
        throw new FlowhostError('invalid_executor', message)
      }
      warnOfUnknownOptions('a guardrail', guardrail, ['before', 'after'])
    }
    this.#limits = limits
  }

  /** Returns the tool's output or a failure. Throws `tool_timeout` and `tool_crashed`. */
  async execute<Input, Output>(
    tool: Tool<Input, Output>,
    args?: unknown,
    options: CallOptions = {},
  ): Promise<Output | ToolFailure> {
    const call = await this.admit(tool, args, options)
    return isToolFailure(call) ? call : call.run()
  }

  /** The first half of `execute`, for callers that pause between the checks and the tool. */
  async admit<Input, Output>(
    tool: Tool<Input, Output>,
    given: unknown,
    options: CallOptions = {},
  ): Promise<AdmittedCall<Output> | ToolFailure> {
    warnOfUnknownOptions('a tool call', options, callOptionNames, { toolCallId: 'callId' })
    const callId = options.callId ?? `call_${randomUUID()}`
    const args = parsed(given)
    const checked = await this.#check(tool, args, callId)
    if (isToolFailure(checked)) return checked
    const counts = options.counts ?? this.#countsByRun.get(options.runId ?? currentScope().runId)
    const overLimit = countCall(tool.metadata.name, counts, this.#limits)
    if (overLimit) return overLimit

    const rule = tool.needsApproval
    const needsApproval = Boolean(typeof rule === 'function' ? await rule(checked.input) : rule)
    const run: AdmittedCall<Output>['run'] = async (decided) => {
      const signal = scopedSignal(options.signal)
      const decision = decided ?? (needsApproval ? await this.#ask(checked.request, signal) : null)
      if (decision && !decision.approved) return denial(tool.metadata.name, decision.reason)
      const edits = decision?.editedArgs
      call.args = edits ?? call.args
      const final = edits == null ? checked : await this.#check(tool, parsed(edits), callId)
      return isToolFailure(final) ? final : this.#perform(tool, final, { ...options, signal })
    }
    const call: AdmittedCall<Output> = { needsApproval, args, request: checked.request, run }
    return call
  }

  async #check<Input>(
    tool: Tool<Input>,
    args: unknown,
    toolCallId: string,
  ): Promise<Checked<Input> | ToolFailure> {
    const validation = await validateArguments(tool, args)
    if (isToolFailure(validation)) return validation
    const request = { toolCallId, toolName: tool.metadata.name, args: validation.args }
    const objection = await firstObjection(this.#guardrails, (guard) => guard.before?.(request))
    return objection ?? { request, input: validation.input }
  }

  async #ask(request: ToolRequest, signal?: AbortSignal): Promise<ApprovalDecision> {
    if (this.approval) return untilAborted(this.approval.decide(request, signal), signal)
    return { approved: false, reason: 'It needs approval, and its executor has no approval port.' }
  }

  #perform<Input, Output>(
    tool: Tool<Input, Output>,
    { request, input }: Checked<Input>,
    options: CallOptions,
  ): Promise<Output | ToolFailure> {
    const { toolName: name, toolCallId: callId } = request
    const attributes = {
      'gen_ai.tool.name': name,
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.call.id': callId,
    }
    const timeout = tool.timeout ?? this.#limits.timeout ?? defaultTimeout
    const guarded = async (): Promise<Output | ToolFailure> => {
      const output = await invoke(tool, input, callId, timeout, options)
      const objection = firstObjection(this.#guardrails, (guard) => guard.after?.(request, output))
      return (await objection) ?? output
    }
    return inSpan({ kind: 'tool', name, attributes, input: request.args }, guarded, describeOutput)
  }
}

export const defaultExecutor = new ToolExecutor()

function parsed(args: unknown): unknown {
  return typeof args === 'string' ? parseArguments(args) : (args ?? {})
}

export function denial(toolName: string, reason?: string): ToolFailure {
  const message = `The call of ${toolName} was denied and did not run. ${reason ?? ''}`
  return toolFailure('approval-denied', message.trim())
}

async function invoke<Input, Output>(
  tool: Tool<Input, Output>,
  input: Input,
  callId: string,
  timeout: number,
  { idempotencyKey = randomUUID(), signal: parent }: CallOptions,
): Promise<Output | ToolFailure> {
  const { name } = tool.metadata
  const expiry = (): Error =>
    new FlowhostError('tool_timeout', `The tool ${name} timed out after ${timeout} ms.`)
  const deadline = new Deadline(timeout, expiry, parent)
  const { signal } = deadline
  try {
    signal.throwIfAborted()
    const work = withScope({ signal }, () =>
      tool.execute(input, { callId, idempotencyKey, signal }),
    )
    return await untilAborted(work, signal)
  } catch (cause) {
    signal.throwIfAborted()
    if (isFlowhostError(cause, 'tool_error')) return toolFailure('tool-error', cause.message)
    const message = `The tool ${name} failed: ${withoutSecrets(messageOf(cause))}`
    throw new FlowhostError('tool_crashed', message, { cause })
  } finally {
    deadline.release()
  }
}

function describeOutput(output: unknown): SpanEnd {
  if (!isToolFailure(output)) return { output }
  return { error: new FlowhostError(output.error.kind, output.error.message) }
}
