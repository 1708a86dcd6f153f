import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'

const neverQuestions = ['event', 'sources', 'artifact', 'suggested_questions', 'file', 'image'].map(
  (name) => `data-${name}`,
)

/** The part that a paused run is waiting on, unless that is an approval, which has its own card. */
export function openQuestionOf({ parts, metadata }: UIMessage): MessagePart | undefined {
  if (metadata?.status !== 'waiting') return undefined
  const last = parts.findLast(
    ({ type }) => type.startsWith('data-') && !neverQuestions.includes(type),
  )
  return last?.type === 'data-tool_approval' ? undefined : last
}
