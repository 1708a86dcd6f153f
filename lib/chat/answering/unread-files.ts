// Told nothing, a model answers a question about a file that it never saw from other documents.
import { isRecord } from '../../core/json.ts'
import { currentScope } from '../../core/scope.ts'
import { extractText } from '../../llm/extract-text.ts'
import { startsTurn } from '../../llm/window/fit-messages.ts'
import type { ChatMessage, MessageContent } from '../../llm/types.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { isPart } from '../../protocol/part-types.ts'
import { getMessageTextContent, ServerMessage } from '../authoring/server-message.ts'

interface UnreadFile {
  /** Names the file, and says what went wrong. */
  text: string
  /** The message itself says so, in a notice. */
  isShown: boolean
}

const advice =
  'The user meant to attach these. Unless a tool gives you their content, say that you could not read them, and do not answer about them from other documents.'

/** A user's uploads that could not be read, and the files that the page could not upload. */
export function unreadFiles(
  message: UIMessage,
  problems?: ReadonlyMap<string, string>,
): UnreadFile[] {
  const unreadable = new ServerMessage(message).attachments.flatMap(({ id = '', filename }) =>
    problems?.has(id) ? `${filename} could not be read. ${problems.get(id)}` : [],
  )
  const refused = message.parts.flatMap((part) =>
    isPart(part, 'notice') && isRecord(part.data) && part.data.unattached === true
      ? String(part.data.text)
      : [],
  )
  return [
    ...unreadable.map((text) => ({ text, isShown: false })),
    ...refused.map((text) => ({ text, isShown: true })),
  ]
}

/** Begins the answer with a notice for each. */
export function tellOfUnread(files: UnreadFile[]): void {
  for (const { text, isShown } of files) {
    if (!isShown) currentScope().onModelNews?.({ kind: 'notice', text })
  }
}

/** The note ends the user's own message, since a file's name must not speak as the system. */
export function withUnread(content: MessageContent, files: UnreadFile[]): MessageContent {
  if (files.length === 0) return content
  const lines = ['<unread_files>', ...files.map(({ text }) => text), advice, '</unread_files>']
  const text = lines.join('\n')
  if (typeof content !== 'string') return [...content, { type: 'text', text }]
  return content ? `${content}\n\n${text}` : text
}

/**
 * For the run's scope. It adds the note wherever a model is told the latest question, so that
 * `userInput` stays what the user typed, which a workflow may search for or use as a title.
 */
export function notingUnread(
  question: UIMessage | undefined,
  problems?: ReadonlyMap<string, string>,
): ((messages: ChatMessage[]) => ChatMessage[]) | undefined {
  const files = question ? unreadFiles(question, problems) : []
  if (!question || files.length === 0) return undefined
  const asked = getMessageTextContent(question).trim()
  const note = extractText(withUnread('', files))
  return (messages) => {
    const index = messages.findLastIndex(
      (message) => startsTurn(message) && extractText(message.content).includes(asked),
    )
    const message = messages[index]
    // One model may pass its prompt on to another.
    if (!message || extractText(message.content).includes(note)) return messages
    return messages.with(index, { ...message, content: withUnread(message.content, files) })
  }
}
