import { isRecord } from '../../../lib/core/json.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'
import { questionsByMessage } from '../conversation/questions.ts'

function cardKey({ metadata }: UIMessage, part: MessagePart): string | undefined {
  const isCard = isPart(part, 'tool_approval') || isPart(part, 'event')
  const { type, id } = part
  return isCard && metadata?.runId && typeof id === 'string'
    ? `${metadata.runId} ${type} ${id}`
    : undefined
}

/** A reply to an approval needs no bubble, as its card shows the decision. */
function isDecision({ parts }: UIMessage): boolean {
  return parts.every(
    (part) => isPart(part, 'human_response') && isRecord(part.data) && 'toolCallId' in part.data,
  )
}

/** It has nothing to show, and the wait itself is listed above the message box. */
function onlyBeganWait({ parts, metadata: { waits, status, branches } = {} }: UIMessage): boolean {
  const isFine = status === 'waiting' || status === 'completed'
  return parts.length === 0 && waits !== undefined && isFine && !branches
}

/** The ids of the answers that go on, after a decision, in the next one. */
export function pausedAnswers(messages: UIMessage[]): Set<string> {
  const isPaused = (_: UIMessage, index: number) => {
    const next = messages[index + 1]
    return next?.role === 'user' && isDecision(next)
  }
  return new Set(messages.filter(isPaused).map(({ id }) => id))
}

/**
 * A run that paused goes on in a new message, which repeats its cards. Each card is shown once,
 * where it first stood, with its latest data, and so is each question.
 * Messages that this leaves alone keep their identity.
 */
export function shownMessages(messages: UIMessage[]): UIMessage[] {
  const latest = new Map<string | undefined, MessagePart>()
  for (const message of messages) {
    for (const part of message.parts) latest.set(cardKey(message, part), part)
  }
  const asked = questionsByMessage(messages)
  return messages.flatMap((message) => {
    if (message.role === 'system' || onlyBeganWait(message)) return []
    if (message.role === 'user') return isDecision(message) ? [] : message
    const parts = message.parts.flatMap((part) => {
      const key = cardKey(message, part)
      if (!key) return part
      const shown = latest.get(key) ?? []
      latest.delete(key)
      return shown
    })
    const isSame = message.parts.every((part, index) => part === parts[index])
    const questions = asked.get(message.id)
    if (questions) return { ...message, parts, metadata: { ...message.metadata, questions } }
    return isSame ? message : { ...message, parts }
  })
}
