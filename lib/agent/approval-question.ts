import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../core/error.ts'
import { type BuiltInPart, builtInPart } from '../protocol/part-types.ts'
import {
  type ApprovalResponse,
  approvalResponseSchema,
  type ToolApproval,
} from '../protocol/parts.ts'
import { isToolFailure } from '../tools/tool-failure.ts'
import { tool, type ToolOptions } from '../tools/tool.ts'
import type { Tool } from '../tools/types.ts'
import { validateArguments } from '../tools/validate-arguments.ts'
import {
  type HumanInput,
  type HumanResponse,
  humanInputEvent,
  humanResponseEvent,
  type WorkflowEvent,
  workflowEvent,
  type WorkflowEventData,
} from '../workflow/index.ts'

export type ApprovalAnswerEvent = WorkflowEvent<HumanResponse<ApprovalResponse>>

type ApprovalPart = BuiltInPart<'tool_approval'>

export const approvalAsked = humanInputEvent<ToolApproval>({ name: 'toolApproval' })

/** Shows the decision in place of the question. */
export const approvalSettled = workflowEvent<ApprovalPart>({
  name: 'toolApprovalSettled',
  streamOnly: true,
})

export function approvalPart(data: ToolApproval): ApprovalPart {
  return builtInPart('tool_approval', data, data.toolCallId)
}

/** The type of an answer. Edits that fail the tool's schema are refused, and the question stays. */
export function approvalAnswerEvent(
  toolsNamed: (name: string) => Tool[],
  name = 'toolApprovalAnswer',
): ApprovalAnswerEvent {
  return humanResponseEvent<ApprovalResponse>({
    name,
    schema: approvalResponseSchema,
    // Where agents have different tools of one name, an approver must pass the rules of all.
    approvers: (asked) =>
      toolsNamed((asked as ToolApproval).toolName).flatMap(({ approvers }) =>
        approvers ? [approvers] : [],
      ),
    async check({ toolCallId, approved, editedArgs }, asked) {
      const question = asked as ToolApproval
      if (toolCallId !== question.toolCallId) {
        const message = `This question is about the call "${question.toolCallId}", not "${toolCallId}".`
        throw new FlowhostError('invalid_answer', message)
      }
      if (!approved || editedArgs == null) return
      // Agents may have different tools of one name. The executor checks against the right one.
      const results = await Promise.all(
        toolsNamed(question.toolName).map((each) => validateArguments(each, editedArgs)),
      )
      if (results.length > 0 && results.every(isToolFailure)) {
        throw new FlowhostError('invalid_answer', results[0]!.error.message)
      }
    },
  })
}

/** Asks whether a call may run. If the tool's `approvalTimeout` passes, the answer is no. */
export function askApproval(
  call: Omit<ToolApproval, 'status'>,
  response: ApprovalAnswerEvent,
  timeoutMs: number | undefined,
): WorkflowEventData<HumanInput<ToolApproval>> {
  const data = { toolCallId: call.toolCallId, approved: false, reason: 'Nobody decided in time.' }
  const onTimeout = response.with({ type: 'data-human_response', data })
  const part = approvalPart({ ...call, status: 'pending' })
  return approvalAsked.with({ ...part, response, ...(timeoutMs && { timeoutMs, onTimeout }) })
}

/** The events with which a workflow of your own asks for an approval, as an agent does for a tool. */
export interface ApprovalEvents<Input> {
  /** For a step's `emits`. */
  asked: WorkflowEvent<HumanInput<ToolApproval>>
  /** Carries the decision. Any `editedArgs` in it fit the `parameters`. */
  decided: ApprovalAnswerEvent
  ask(args: Input): WorkflowEventData<HumanInput<ToolApproval>>
}

export type ApprovalOptions<Input> = Pick<
  ToolOptions<Input>,
  'name' | 'parameters' | 'approvers' | 'approvalTimeout'
>

export function approvalEvents<Input>(options: ApprovalOptions<Input>): ApprovalEvents<Input> {
  const { name: toolName, approvalTimeout } = options
  // It never runs. It checks the options now, and an approver's edits later.
  const action = tool({ ...options, description: '', execute() {} })
  const decided = approvalAnswerEvent(() => [action], `${toolName}.decided`)
  return {
    asked: approvalAsked,
    decided,
    ask: (args) =>
      askApproval({ toolCallId: randomUUID(), toolName, args }, decided, approvalTimeout),
  }
}
