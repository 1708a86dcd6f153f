import type { MessagePart } from '../../../lib/protocol/message.ts'
import type { OutgoingMessage } from '../../../lib/ui/chat-ui.ts'

/** The parts of a message, in whichever of the AI SDK's shapes a component wrote it. */
export function outgoingParts(message: OutgoingMessage): MessagePart[] {
  if (typeof message === 'string') return [{ type: 'text', text: message }]
  const { parts = [], annotations = [] } = message
  const text = message.text ?? message.content
  const needsText = text && !parts.some(({ type }) => type === 'text')
  return [
    ...(needsText ? [{ type: 'text', text }] : []),
    ...parts,
    ...annotations.map(({ type, data }) => ({ type: type.replace(/^(data-)?/, 'data-'), data })),
  ]
}
