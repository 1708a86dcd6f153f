import type { DataPart } from '../../protocol/message.ts'
import { type ToolApproval, toolApprovalSchema } from '../../protocol/parts.ts'
import { fenced, literal } from './markdown.ts'
import { asJson, isCustom } from './part-text.ts'

/** Says how this client sends `response`, an example of a reply to the open question. */
export type ReplyAdvice = (response: unknown) => string

/** What a workflow that has paused wants to know, and how to tell it. */
export function waitingText(parts: readonly DataPart[], advise: ReplyAdvice): string {
  const approvals = parts.flatMap(({ type, data }) => {
    const approval = type === 'data-tool_approval' && toolApprovalSchema.safeParse(data).data
    return approval && approval.status === 'pending' ? [approval] : []
  })
  const [first] = approvals
  return [
    'The workflow has paused, and is waiting for a person to answer.',
    ...approvals.map(approvalText),
    ...questionsIn(parts).map(asJson),
    advise(first ? { toolCallId: first.toolCallId, approved: true } : '<the answer, as any JSON>'),
  ].join('\n\n')
}

/** Questions are the last parts of a paused answer, and nothing else marks them. */
export function questionsIn(parts: readonly DataPart[]): DataPart[] {
  const type = parts.at(-1)?.type
  return parts.slice(parts.findLastIndex((part) => part.type !== type) + 1).filter(isCustom)
}

function approvalText({ toolName, toolCallId, args }: ToolApproval): string {
  const call = fenced(JSON.stringify({ toolCallId, args }, null, 2), 'json')
  return `It needs approval to call the tool **${literal(toolName)}**:\n\n${call}`
}
