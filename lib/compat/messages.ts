import { statSync } from 'node:fs'
import { extname } from 'node:path'
import { suggestQuestions } from '../chat/answering/suggestions.ts'
import * as chat from '../chat/index.ts'
import { FlowhostError } from '../core/error.ts'
import { scopedSignal } from '../core/scope.ts'
import { extractText } from '../llm/extract-text.ts'
import { requireLlm } from '../llm/settings.ts'
import type { ChatMessage } from '../llm/types.ts'
import { isDataPart } from '../protocol/message.ts'
import type { Artifact, CodeArtifact, DocumentArtifact } from '../protocol/parts.ts'

/** A message with the fields of AI SDK 4 beside its `parts`. A model takes it as it is. */
export interface Message extends chat.BodyMessage {
  content: string
  /** Its `data-*` parts, with the prefix left off. */
  annotations: { type: string; data: unknown }[]
}

export function withOlderFields(message: chat.BodyMessage): Message {
  const annotations = message.parts
    .filter((part) => isDataPart(part))
    .map(({ type, data }) => ({ type: type.slice('data-'.length), data }))
  return { ...message, content: chat.getMessageTextContent(message), annotations }
}

/** A file that came with a message. It also passes for its `data-file` part. */
export interface Attachment extends chat.Attachment {
  type: 'data-file'
  /** Where an upload is on disk. Reading this throws for a file that is only a link. */
  readonly path: string
}

/** Reads what a workflow needs out of a chat message. */
export class ServerMessage<
  UIMessage extends chat.MessageLike = chat.MessageLike,
> extends chat.ServerMessage<UIMessage> {
  override get attachments(): Attachment[] {
    return super.attachments.map(withPath)
  }
}

function withPath(file: chat.Attachment): Attachment {
  const attachment = { ...file, type: 'data-file' }
  const { id, filename } = file
  if (id) return { ...attachment, path: chat.getStoredFilePath({ id }) } as Attachment
  // Not enumerable, so that the attachment can still be copied and saved with a run.
  return Object.defineProperty(attachment, 'path', {
    get() {
      throw new FlowhostError(
        'invalid_request',
        `"${filename}" is a link, not an upload. Read its url.`,
      )
    },
  }) as Attachment
}

export function toServerMessage<UIMessage extends chat.MessageLike>(
  message: UIMessage,
): ServerMessage<UIMessage> {
  return new ServerMessage(message)
}

/** An upload, as version 0.3 describes it. */
export interface ServerFile {
  id: string
  path: string
  url: string
  /** In bytes. */
  size: number
  /** The extension, such as `pdf`. */
  type: string
}

/** The uploads of a user's message. One that has since been deleted is left out. */
export function extractFileAttachmentsFromMessage(message: chat.MessageLike): ServerFile[] {
  if (message.role !== 'user') return []
  return new chat.ServerMessage(message).attachments.flatMap(({ id, url }) => {
    if (!id) return []
    const path = chat.getStoredFilePath({ id })
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats ? { id, path, url, size: stats.size, type: extname(id).slice(1) } : []
  })
}

export function extractFileAttachments(messages: readonly chat.MessageLike[]): ServerFile[] {
  return messages.flatMap(extractFileAttachmentsFromMessage)
}

export function extractArtifactsFromMessage(message: chat.MessageLike): Artifact[] {
  return new chat.ServerMessage(message).artifacts
}

/** Oldest first, with a person's edits. */
export function extractArtifactsFromAllMessages(messages: readonly chat.MessageLike[]): Artifact[] {
  return messages.flatMap(extractArtifactsFromMessage)
}

/** The latest artifact in the conversation of the body that a factory gets. */
export function extractLastArtifact(body: unknown, type: 'code'): CodeArtifact | undefined
export function extractLastArtifact(body: unknown, type: 'document'): DocumentArtifact | undefined
export function extractLastArtifact(body: unknown, type?: string): Artifact | undefined
export function extractLastArtifact(body: unknown, type?: string): Artifact | undefined {
  const { messages = [] } = (body ?? {}) as { messages?: chat.MessageLike[] }
  return extractArtifactsFromAllMessages(messages).findLast(
    (artifact) => type === undefined || artifact.type === type,
  )
}

/** Asks `Settings.llm` what the user may ask next. */
export async function generateNextQuestions(
  conversation: readonly ChatMessage[],
): Promise<string[]> {
  const messages = conversation.map(({ role, content }) => ({
    role,
    parts: [{ type: 'text', text: extractText(content) }],
  }))
  return suggestQuestions(requireLlm(), messages, scopedSignal() ?? new AbortController().signal)
}
