import type { JsonObject } from '../core/json.ts'
import { resultMessage } from '../llm/tool-call.ts'
import type { ApprovalResponse } from '../protocol/parts.ts'
import { type AdmittedCall, type CallOptions, denial } from '../tools/tool-executor.ts'
import { isToolFailure, type ToolFailure } from '../tools/tool-failure.ts'
import { findTool } from '../tools/tool-registry.ts'
import type { Tool } from '../tools/types.ts'
import { getContext } from '../workflow/index.ts'
import { approvalPart, approvalSettled } from './approval-question.ts'
import { type CallOutcome, caught, outcomeOf, refusedCall, runOnce } from './call-outcome.ts'
import { agentToolCallEvent, agentToolCallResultEvent } from './events.ts'
import { describeCall } from './open-call.ts'
import type { AgentState, OpenCall } from './state.ts'
import { handoffToolName, type Member, type Team } from './team.ts'

/** The tool calls of one model turn, from the model's request to their last result. */
export class ToolRound {
  readonly #team: Team
  readonly #state: AgentState
  readonly #member: Member

  constructor(team: Team, state: AgentState) {
    this.#team = team
    this.#state = state
    this.#member = team.current(state)
  }

  /** Runs, in parallel, the calls that need no person. Returns those that do. */
  async start(): Promise<OpenCall[]> {
    const { openCalls, callCounts } = this.#state
    const handoff = this.#team.handoffTool(this.#state)
    const work = new Map<OpenCall, () => Promise<CallOutcome>>()
    // One at a time, so that a limit refuses the same calls if this step is repeated.
    for (const open of openCalls) {
      if (handoff && open.call.name === handoffToolName) {
        work.set(open, async () => outcomeOf(await handoff.call(open.call.input)))
        continue
      }
      const call = await this.#admit(open, open.call.input, callCounts)
      if (isToolFailure(call)) work.set(open, async () => refusedCall(open.call, call))
      else if (!call.needsApproval || this.#member.executor.approval) {
        work.set(open, () => runOnce(open.key, open.call.input, call))
      } else {
        // The person must see the arguments as they will run.
        open.call = { ...open.call, input: call.request.args as JsonObject }
      }
    }
    await Promise.all(Array.from(work, ([open, perform]) => this.#settle(open, perform)))
    return openCalls.filter((open) => !work.has(open))
  }

  /** Runs or drops a call that waited. Its arguments come from the state, or from checked edits. */
  async decide({ toolCallId, approved, editedArgs, reason }: ApprovalResponse): Promise<void> {
    const open = this.#state.openCalls.find(({ toolId }) => toolId === toolCallId)
    if (!open || open.result) return
    const { name: toolName, input: proposed } = open.call
    const args = (approved && (editedArgs as JsonObject | undefined)) || proposed
    const status = approved ? 'approved' : 'denied'
    const part = approvalPart({ toolCallId, toolName, args, status })
    getContext().sendEvent(approvalSettled.with(part))

    open.call = { ...open.call, input: args }
    await this.#settle(open, async () => {
      const decider = this.toolNamed(toolName)?.approvers ? 'approver' : 'user'
      if (!approved)
        return refusedCall(open.call, denial(toolName, reason ?? `The ${decider} said no.`))
      // The call was counted against the limits when the model proposed it.
      const call = await this.#admit(open, args, new Map())
      if (isToolFailure(call)) return refusedCall(open.call, call)
      return runOnce(open.key, proposed, call, { approved })
    })
  }

  toolNamed(name: string): Tool | undefined {
    return this.#member.tools.find(({ metadata }) => metadata.name === name)
  }

  /** If every call has its result, adds them to the conversation. True for one caller only. */
  finish(): boolean {
    const state = this.#state
    const results = state.openCalls.flatMap(({ result }) => result ?? [])
    if (results.length === 0 || results.length < state.openCalls.length) return false
    state.messages.push(...results)
    state.openCalls = []
    if (state.nextAgentName) {
      state.currentAgentName = state.nextAgentName
      state.handoffs++
      delete state.nextAgentName
    }
    return true
  }

  async #admit(
    { call, toolId, key }: OpenCall,
    args: unknown,
    counts: CallOptions['counts'],
  ): Promise<AdmittedCall | ToolFailure> {
    const { tools, executor } = this.#member
    const tool = findTool(tools, call.name)
    if (isToolFailure(tool)) return tool
    return caught(() => executor.admit(tool, args, { callId: toolId, idempotencyKey: key, counts }))
  }

  async #settle(open: OpenCall, perform: () => Promise<CallOutcome>): Promise<void> {
    const { sendEvent } = getContext()
    const described = describeCall(open, this.#member.name)
    sendEvent(agentToolCallEvent.with(described))
    const outcome = await perform()
    const { result, isError, raw } = outcome
    const toolOutput = { id: open.toolId, result, isError }
    open.result = resultMessage(open.call.id, outcome)
    sendEvent(agentToolCallResultEvent.with({ ...described, toolOutput, raw }))
  }
}
