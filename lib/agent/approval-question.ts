import { FlowhostError } from '../core/error.ts'
import { type BuiltInPart, builtInPart } from '../protocol/part-types.ts'
import {
  type ApprovalResponse,
  approvalResponseSchema,
  type ToolApproval,
} from '../protocol/parts.ts'
import { validateArguments } from '../tools/tool-executor.ts'
import { isToolFailure } from '../tools/tool-failure.ts'
import type { Tool } from '../tools/types.ts'
import {
  type HumanResponse,
  humanInputEvent,
  humanResponseEvent,
  type WorkflowEvent,
  workflowEvent,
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
export function approvalAnswerEvent(toolsNamed: (name: string) => Tool[]): ApprovalAnswerEvent {
  return humanResponseEvent<ApprovalResponse>({
    name: 'toolApprovalAnswer',
    schema: approvalResponseSchema,
    async check({ toolCallId, approved, editedArgs }, asked) {
      const question = asked as ToolApproval
      if (toolCallId !== question.toolCallId) {
        const message = `This question is about the call "${question.toolCallId}", not "${toolCallId}".`
        throw new FlowhostError('invalid_answer', message)
      }
      if (!approved || editedArgs == null) return
      // Agents may have different tools of one name. The executor checks against the right one.
      const results = await Promise.all(
        toolsNamed(question.toolName).map((tool) => validateArguments(tool, editedArgs)),
      )
      if (results.length > 0 && results.every(isToolFailure)) {
        throw new FlowhostError('invalid_answer', results[0]!.error.message)
      }
    },
  })
}
