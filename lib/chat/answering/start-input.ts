import { readFile } from 'node:fs/promises'
import type { AgentInputData } from '../../agent/events.ts'
import { notePendingInput } from '../../agent/pending-input.ts'
import type { ChatMessage, MessageContent, MessageContentDetail } from '../../llm/types.ts'
import type { UIMessage } from '../../protocol/message.ts'
import { type Attachment, ServerMessage } from '../authoring/server-message.ts'
import { getStoredFilePath } from '../authoring/stored-file.ts'

/** Older images are left out, so that a long chat does not grow without bound in memory. */
const maxImages = 8

/** What `startAgentEvent` carries: the last message, and apart from it, those before. */
export async function startInput(
  conversation: UIMessage[],
  uploadIds: readonly string[],
): Promise<AgentInputData> {
  const messages: ChatMessage[] = []
  let imagesLeft = maxImages
  for (const uiMessage of conversation.toReversed()) {
    const message = new ServerMessage(uiMessage)
    let { content } = message.llamaindexMessage
    if (typeof content !== 'string') {
      const isLast = messages.length === 0
      content = content.filter((part) => part.type === 'text' || imagesLeft-- > 0 || isLast)
      content = await embedUploads(content, message.attachments, uploadIds)
    }
    if (content.length === 0 && uiMessage.role === 'user') content = namesOf(message.attachments)
    messages.push({ role: uiMessage.role, content })
  }
  const [last, ...earlier] = messages
  const userInput = last?.content ?? ''
  const chatHistory = earlier.filter(({ content }) => content.length > 0).reverse()
  notePendingInput(chatHistory, userInput)
  return { userInput, chatHistory }
}

/** A model cannot fetch this server's files, so they travel inside the request. */
async function embedUploads(
  content: MessageContentDetail[],
  attachments: Attachment[],
  uploadIds: readonly string[],
): Promise<MessageContent> {
  const parts = content.map(async (part): Promise<MessageContentDetail> => {
    if (part.type === 'text') return part
    const { id, mediaType } = attachments.find(({ url }) => url === part.image_url.url) ?? {}
    if (!id || !uploadIds.includes(id)) return part
    const base64 = await readFile(getStoredFilePath({ id }), 'base64')
    return { type: 'image_url', image_url: { url: `data:${mediaType};base64,${base64}` } }
  })
  return Promise.all(parts)
}

/** A message that holds only files is about those files. */
function namesOf(attachments: Attachment[]): string {
  return attachments.map(({ filename }) => filename).join(', ')
}
