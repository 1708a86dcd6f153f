import type { DataPart } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import { type ToolApproval, toolApprovalSchema } from '../../protocol/parts.ts'
import { type AskedQuestion, partsAsking } from '../../protocol/record.ts'
import type { ChatWait } from '../../protocol/waiting.ts'
import { fenced, literal } from './markdown.ts'
import { asJson } from './part-text.ts'

/** Says how this client sends `response`, an example of a reply to the open question. */
export type ReplyAdvice = (response: unknown) => string

/** The parts that put `questions` to this person, in order. */
export function questionsIn(parts: readonly DataPart[], questions: AskedQuestion[]): DataPart[] {
  const asking = partsAsking(parts, questions)
  return parts.filter((part) => asking.has(part) && !asking.get(part)?.forOthers)
}

/** What a workflow that has paused wants to know, and how to tell it. */
export function questionsText(asking: readonly DataPart[], advise: ReplyAdvice): string {
  if (asking.length === 0) return ''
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

const awaited: Record<ChatWait['kind'], string> = {
  timer: 'A timer',
  event: 'An event from outside',
  approval: "Someone else's approval",
  deadline: 'An answer',
  stranded: 'A version of the workflow that can continue it',
}

/** What a run waits for that no reply of this client can bring, and where its outcome will be. */
export function waitsText(waits: readonly ChatWait[], baseUrl: string): string {
  if (waits.length === 0) return ''
  const lines = waits.map(({ kind, label, dueAt }) => {
    const name = label ? `: ${literal(label)}` : ''
    const until = dueAt === undefined ? '' : `, until ${new Date(dueAt).toISOString()}`
    return `- ${awaited[kind]}${name}${until}`
  })
  const reports = new Set(waits.map(({ runId }) => `GET ${baseUrl}/api/runs/${runId}`))
  return [
    'The workflow is waiting for:',
    lines.join('\n'),
    `Its outcome will arrive in the chat, and at ${[...reports].join(' and ')}`,
  ].join('\n\n')
}
