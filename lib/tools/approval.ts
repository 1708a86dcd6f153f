import type { ToolRequest } from './types.ts'

export interface ApprovalDecision {
  approved: boolean
  /** Replaces the arguments. They are validated, and pass the guardrails, again. */
  editedArgs?: unknown
  /** Told to the model with a denial. */
  reason?: string
}

/** Decides on calls of tools that need approval, while the call waits. */
export interface ApprovalPort {
  decide(request: ToolRequest, signal?: AbortSignal): Promise<ApprovalDecision>
}

export function autoApprove(): ApprovalPort {
  return callbackApproval(() => true)
}

export function autoDeny(reason?: string): ApprovalPort {
  return callbackApproval(() => ({ approved: false, reason }))
}

/** Asks `callback`. Anything but `true` or `{ approved: true }` is a denial. */
export function callbackApproval(
  callback: (
    request: ToolRequest,
    signal?: AbortSignal,
  ) => boolean | ApprovalDecision | Promise<boolean | ApprovalDecision>,
): ApprovalPort {
  return {
    async decide(request, signal) {
      const answer = await callback(request, signal)
      if (typeof answer !== 'object' || answer === null) return { approved: answer === true }
      return { ...answer, approved: answer.approved === true }
    },
  }
}
