import { z } from 'zod'
import { FlowhostError } from '../core/error.ts'
import { validateArguments } from '../tools/tool-executor.ts'
import { isToolFailure } from '../tools/tool-failure.ts'
import type { Tool, ToolRequest } from '../tools/types.ts'
import {
  type HumanResponse,
  humanInputEvent,
  humanResponseEvent,
  type WorkflowEvent,
  workflowEvent,
} from '../workflow/index.ts'

interface Approval extends ToolRequest {
  status: 'pending' | 'approved' | 'denied'
}

const answerSchema = z.object({
  toolCallId: z.string(),
  approved: z.boolean(),
  editedArgs: z.unknown().optional(),
  reason: z.string().optional(),
})

export type ApprovalAnswer = z.infer<typeof answerSchema>
export type ApprovalAnswerEvent = WorkflowEvent<HumanResponse<ApprovalAnswer>>

export interface ApprovalPart {
  type: 'data-tool_approval'
  id: string
  data: Approval
}

export const approvalAsked = humanInputEvent<Approval>({ name: 'toolApproval' })

/** Shows the decision in place of the question. */
export const approvalSettled = workflowEvent<ApprovalPart>({
  name: 'toolApprovalSettled',
  streamOnly: true,
})

export function approvalPart(data: Approval): ApprovalPart {
  return { type: 'data-tool_approval', id: data.toolCallId, data }
}

/** The type of an answer. Edits that fail the tool's schema are refused, and the question stays. */
export function approvalAnswerEvent(toolsNamed: (name: string) => Tool[]): ApprovalAnswerEvent {
  return humanResponseEvent<ApprovalAnswer>({
    name: 'toolApprovalAnswer',
    schema: answerSchema,
    async check({ toolCallId, approved, editedArgs }, asked) {
      const question = asked as Approval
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
