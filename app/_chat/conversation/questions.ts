import type { Json } from '../../../lib/core/json.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'
import { type AskedQuestion, isOpen } from '../../../lib/protocol/record.ts'

/**
 * The questions that each answer was the first to ask, by message id. A reply counts as soon as
 * its own answer has begun, which is before the page has loaded the chat again.
 */
export function questionsByMessage(messages: UIMessage[]): Map<string, AskedQuestion[]> {
  const replies = new Map<unknown, Json>()
  for (const part of messages.slice(0, -1).flatMap(({ parts }) => parts)) {
    if (isPart(part, 'human_response')) replies.set(part.id, (part.data ?? null) as Json)
  }
  const seen = new Set<string>()
  const byMessage = new Map<string, AskedQuestion[]>()
  for (const { id, metadata } of messages) {
    if (!metadata?.questions) continue
    const own = metadata.questions.filter(
      (question) => !seen.has(question.id) && seen.add(question.id),
    )
    const replied = (question: AskedQuestion): AskedQuestion => {
      const data = replies.get(question.id)
      return question.reply || data === undefined ? question : { ...question, reply: { data } }
    }
    byMessage.set(id, own.map(replied))
  }
  return byMessage
}

/** The questions on this branch that wait for the person who is looking at it. */
export function openQuestions(messages: UIMessage[]): AskedQuestion[] {
  return [...questionsByMessage(messages).values()].flat().filter(isToAnswer)
}

export function isToAnswer(question: AskedQuestion): boolean {
  return isOpen(question) && !question.forOthers
}

/** The part with which a person answers `question`. */
export function replyTo(question: AskedQuestion | undefined, data: unknown): MessagePart {
  return { type: 'data-human_response', id: question?.id, data }
}
