import { isRecord } from '../../../lib/core/json.ts'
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

/**
 * Whether the run waits although nothing on the page takes an answer. That is so when it asked with
 * a built-in part, or asked several things at once and one has been answered.
 */
export function waitsWithoutForm(
  shown: UIMessage[],
  hasComponent: (name: string) => boolean,
): boolean {
  const last = shown.at(-1)
  if (last?.metadata?.status !== 'waiting' || openQuestionOf(last)) return false
  const takesAnswer = ({ type, data }: MessagePart) =>
    type === 'data-tool_approval'
      ? isRecord(data) && data.status === 'pending'
      : hasComponent(type.slice('data-'.length))
  return !shown.some(
    ({ metadata, parts }) => metadata?.runId === last.metadata?.runId && parts.some(takesAnswer),
  )
}
