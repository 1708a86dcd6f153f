import { isRecord } from '../../../lib/core/json.ts'
import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'

const cardTypes = ['data-tool_approval', 'data-event']

function cardKey({ metadata }: UIMessage, { type, id }: MessagePart): string | undefined {
  const isCard = metadata?.runId && typeof id === 'string' && cardTypes.includes(type)
  return isCard ? `${metadata.runId} ${type} ${id}` : undefined
}

/** A reply to an approval needs no bubble, as its card shows the decision. */
function isDecision({ parts }: UIMessage): boolean {
  return parts.every(
    ({ type, data }) => type === 'data-human_response' && isRecord(data) && 'toolCallId' in data,
  )
}

/**
 * A run that paused goes on in a new message, which repeats its cards. Each card is shown once,
 * where it first stood, with its latest data. Messages that this leaves alone keep their identity.
 */
export function shownMessages(messages: UIMessage[]): UIMessage[] {
  const latest = new Map<string | undefined, MessagePart>()
  for (const message of messages) {
    for (const part of message.parts) latest.set(cardKey(message, part), part)
  }
  return messages.flatMap((message) => {
    if (message.role === 'system') return []
    if (message.role === 'user') return isDecision(message) ? [] : message
    const parts = message.parts.flatMap((part) => {
      const key = cardKey(message, part)
      if (!key) return part
      const shown = latest.get(key) ?? []
      latest.delete(key)
      return shown
    })
    const isSame = message.parts.every((part, index) => part === parts[index])
    return isSame ? message : { ...message, parts }
  })
}
