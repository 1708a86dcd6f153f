import type { DataPart } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import { type ToolApproval, toolApprovalSchema } from '../../protocol/parts.ts'
import { type AskedQuestion, partsAsking } from '../../protocol/record.ts'
import { fenced, literal } from './markdown.ts'
import { asJson } from './part-text.ts'

/** Says how this client sends `response`, an example of a reply to the open question. */
export type ReplyAdvice = (response: unknown) => string

/** The parts that put `questions` to the person, in order. */
export function questionsIn(parts: readonly DataPart[], questions: AskedQuestion[]): DataPart[] {
  const asking = partsAsking(parts, questions)
  return parts.filter((part) => asking.has(part))
}

/** What a workflow that has paused wants to know, and how to tell it. */
export function waitingText(asking: readonly DataPart[], advise: ReplyAdvice): string {
  const approvalIn = (part: DataPart): ToolApproval | undefined =>
    isPart(part, 'tool_approval') ? toolApprovalSchema.safeParse(part.data).data : undefined
  const first = asking.map(approvalIn).find(Boolean)
  return [
    'The workflow has paused, and is waiting for a person to answer.',
    ...asking.map((part) => {
      const approval = approvalIn(part)
      return approval ? approvalText(approval) : asJson(part)
    }),
    advise(first ? { toolCallId: first.toolCallId, approved: true } : '<the answer, as any JSON>'),
  ].join('\n\n')
}

function approvalText({ toolName, toolCallId, args }: ToolApproval): string {
  const call = fenced(JSON.stringify({ toolCallId, args }, null, 2), 'json')
  return `It needs approval to call the tool **${literal(toolName)}**:\n\n${call}`
}
