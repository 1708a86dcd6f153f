import type { MessagePart, UIMessage } from '../../../lib/protocol/message.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'

/** The text parts of a message, as paragraphs. */
export function textOf({ parts }: UIMessage): string {
  return parts.flatMap((part) => (part.type === 'text' ? [String(part.text)] : [])).join('\n\n')
}

/** The part with which a person answers a workflow's question, if this message has one. */
export function humanResponseOf({ parts }: UIMessage): MessagePart | undefined {
  return parts.find((part) => isPart(part, 'human_response'))
}

/** Keeps the object of each message that has not changed, so that it is not rendered again. */
export function reconcile<Message extends UIMessage>(
  shown: Message[],
  stored: Message[],
): Message[] {
  return stored.map((message, index) => {
    const current = shown[index]
    return current && JSON.stringify(current) === JSON.stringify(message) ? current : message
  })
}
