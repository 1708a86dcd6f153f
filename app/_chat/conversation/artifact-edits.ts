import type { ArtifactEdit } from '../../../lib/protocol/artifact-edit.ts'
import type { UIMessage } from '../../../lib/protocol/message.ts'

/**
 * Adds the edits that the messages do not hold yet. They are kept apart because a streaming
 * answer, or a reload that began before the edit, would otherwise overwrite them.
 */
export function withArtifactEdits(messages: UIMessage[], edits: ArtifactEdit[]): UIMessage[] {
  if (edits.length === 0) return messages
  return messages.map((message) => {
    const missing = edits
      .filter(({ messageId }) => messageId === message.id)
      .map(({ part }) => part)
      .filter(({ id }) => !message.parts.some((part) => part.id === id))
    return missing.length === 0 ? message : { ...message, parts: [...message.parts, ...missing] }
  })
}
