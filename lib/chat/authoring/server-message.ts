import { readFileSync } from 'node:fs'
import { isRecord } from '../../core/json.ts'
import { currentScope } from '../../core/scope.ts'
import type { ChatMessage, MessageContentDetail } from '../../llm/types.ts'
import {
  type ArtifactSelection,
  finishedIn,
  selectionIn,
  withoutMarks,
} from '../../protocol/artifact.ts'
import { type DataPart, isDataPart, isTextPart } from '../../protocol/message.ts'
import {
  type Artifact,
  artifactSchema,
  type CodeArtifact,
  type DocumentArtifact,
  type FilePartData,
} from '../../protocol/parts.ts'
import { getStoredFilePath, uploadIdIn } from './stored-file.ts'

/** Any version of the AI SDK's `UIMessage` will do. */
export interface MessageLike {
  role: ChatMessage['role']
  parts: readonly { type: string }[]
}

/** A file that came with a message. `data` repeats its fields, as a `data-file` part has them. */
export interface Attachment extends FilePartData {
  /** Set for uploads: pass it to `getStoredFilePath`. */
  id?: string
  data: FilePartData
}

/** Reads what a workflow needs out of a chat message. */
export class ServerMessage<Message extends MessageLike = MessageLike> {
  readonly uiMessage: Message

  constructor(uiMessage: Message) {
    this.uiMessage = uiMessage
  }

  /** Oldest first, with a person's edits. A version that was cut off is left out. */
  get artifacts(): Artifact[] {
    return finishedIn(this.uiMessage)
      .map((part) => part.data)
      .filter((data): data is Artifact => artifactSchema.safeParse(data).success)
      .map(withoutMarks)
  }

  /** The passage of an artifact that the user selected to ask for this change. */
  get selection(): ArtifactSelection | undefined {
    return selectionIn(this.uiMessage.parts)
  }

  getLastArtifact(type: 'code'): CodeArtifact | undefined
  getLastArtifact(type: 'document'): DocumentArtifact | undefined
  getLastArtifact(type?: string): Artifact | undefined
  getLastArtifact(type?: string): Artifact | undefined {
    return this.artifacts.findLast((artifact) => type === undefined || artifact.type === type)
  }

  get attachments(): Attachment[] {
    return this.uiMessage.parts.flatMap((part) => {
      const file = part.type === 'file' ? part : isDataPart(part, 'data-file') && part.data
      return toAttachment(file) ?? []
    })
  }

  /** The `data-human_response` parts: a person's replies to a workflow's questions. */
  get humanResponse(): DataPart<'data-human_response'>[] {
    return this.#dataParts('data-human_response')
  }

  /** The message as a model takes it: its text, or parts when a user attached images. */
  get llamaindexMessage(): ChatMessage {
    const { role } = this.uiMessage
    const text = getMessageTextContent(this.uiMessage)
    const images = (role === 'user' ? imagesOf(this.attachments) : []).map(
      (image): MessageContentDetail => ({
        type: 'image_url',
        image_url: { url: urlForModel(image) },
      }),
    )
    if (images.length === 0) return { role, content: text }
    return { role, content: text ? [{ type: 'text', text }, ...images] : images }
  }

  #dataParts<Type extends `data-${string}`>(type: Type): DataPart<Type>[] {
    return this.uiMessage.parts.filter((part) => isDataPart(part, type))
  }
}

export function toServerMessage<Message extends MessageLike>(
  message: Message,
): ServerMessage<Message> {
  return new ServerMessage(message)
}

/** The text of a chat message, of a model's message, or of the content of either. */
export function getMessageTextContent(
  message: Pick<MessageLike, 'parts'> | Pick<ChatMessage, 'content'> | ChatMessage['content'],
): string {
  if (typeof message === 'string') return message
  if (!Array.isArray(message) && !('parts' in message))
    return getMessageTextContent(message.content)
  const parts: MessageLike['parts'] = Array.isArray(message) ? message : message.parts
  const [only] = parts
  if (only && parts.length === 1 && isTextPart(only)) return only.text || ''
  return parts
    .filter(isTextPart)
    .map((part) => part.text)
    .filter(Boolean)
    .join('\n\n')
}

/** Those that a model can look at. */
export function imagesOf(attachments: Attachment[]): Attachment[] {
  return attachments.filter(({ mediaType }) => /^image\/(?!svg)/.test(mediaType))
}

/** A model cannot fetch this server's files, so an upload of the current chat is inlined. */
function urlForModel({ id, url, mediaType }: Attachment): string {
  if (!id || !currentScope().uploadIds?.includes(id)) return url
  return `data:${mediaType};base64,${readFileSync(getStoredFilePath({ id }), 'base64')}`
}

function toAttachment(file: unknown): Attachment | undefined {
  if (!isRecord(file) || typeof file.url !== 'string') return undefined
  const data = {
    url: file.url,
    filename: typeof file.filename === 'string' ? file.filename : 'file',
    mediaType: typeof file.mediaType === 'string' ? file.mediaType : 'application/octet-stream',
  }
  return { ...data, id: uploadIdIn(file.url), data }
}
