import { readFile, stat } from 'node:fs/promises'
import type { AgentInputData } from '../../agent/events.ts'
import { type Remembered, remembering } from '../../llm/window/history.ts'
import { withLazyField } from '../../core/lazy-field.ts'
import { currentScope } from '../../core/scope.ts'
import type { ChatMessage, MessageContent, MessageContentDetail } from '../../llm/types.ts'
import type { UIMessage } from '../../protocol/message.ts'
import type { MessageMemory, TranscriptEntry } from '../../protocol/record.ts'
import {
  type Attachment,
  getMessageTextContent,
  imagesOf,
  ServerMessage,
} from '../authoring/server-message.ts'
import { getStoredFilePath } from '../authoring/stored-file.ts'
import { isQuestion } from '../conversations/questions.ts'
import type { Hold } from '../memory-budget.ts'
import { pastRounds } from './past-rounds.ts'
import { tellOfUnread, unreadFiles, withUnread } from './unread-files.ts'

/** Older images are left out, so that a long chat does not grow without bound in memory. */
const maxImages = 8
const maxEarlierImageBytes = 16 * 2 ** 20

export interface StartSources {
  conversation: UIMessage[]
  /** By message id. */
  memories: ReadonlyMap<string, MessageMemory>
  uploadIds: readonly string[]
  /** Why an upload's text could not be read, by its id. */
  uploadProblems?: ReadonlyMap<string, string>
  hold: Hold
}

/** What `startAgentEvent` carries: the last message, and apart from it, those before. */
export async function startInput(sources: StartSources): Promise<AgentInputData> {
  const { conversation, memories } = sources
  const contents = await contentsWithFiles(sources)
  const last = conversation.at(-1)
  const userInput = last ? (contents.get(last) ?? getMessageTextContent(last)) : ''
  // Not every workflow looks at it, and a long chat takes time.
  return withLazyField({ userInput }, 'chatHistory', () =>
    toChatMessages(conversation, memories, contents).slice(0, -1),
  )
}

/** The content of those messages that hold more than text. */
async function contentsWithFiles(sources: StartSources): Promise<Map<UIMessage, MessageContent>> {
  const { conversation, uploadProblems } = sources
  const images = new Images(sources)
  const contents = new Map<UIMessage, MessageContent>()
  for (const message of conversation.filter(hasMoreThanText).reverse()) {
    const isLast = message === conversation.at(-1)
    const unread = unreadFiles(message, uploadProblems)
    if (isLast) tellOfUnread(unread)
    const said = await withFiles(message, (attached) => images.load(attached, isLast))
    contents.set(message, isLast && said.length > 0 ? said : withUnread(said, unread))
  }
  return contents
}

function hasMoreThanText({ role, parts }: UIMessage): boolean {
  return role === 'user' && parts.some(({ type }) => type !== 'text')
}

function toChatMessages(
  conversation: UIMessage[],
  memories: StartSources['memories'],
  contents: Map<UIMessage, MessageContent>,
): ChatMessage[] {
  const newestFirst: ChatMessage[] = []
  /** Of the answers since the message at hand. */
  const entries: TranscriptEntry[] = []
  for (const message of conversation.toReversed()) {
    const memory = memories.size > 0 ? memories.get(message.id) : undefined
    if (memory?.transcript) entries.unshift(...memory.transcript)
    const content = contents.get(message) ?? getMessageTextContent(message)
    if (content.length === 0 && newestFirst.length > 0) continue

    const remembered: Remembered = { messageId: message.id, summary: memory?.summary }
    const last = memory?.transcript?.at(-1)
    if (last?.kind === 'turn' && last.calls.length === 0) remembered.options = last.extras
    if (entries.length > 0 && isQuestion(message)) remembered.rounds = pastRounds(entries.splice(0))
    newestFirst.push(remembering({ role: message.role, content }, remembered))
  }
  return newestFirst.reverse()
}

async function withFiles(
  message: UIMessage,
  load: (images: Attachment[]) => Promise<MessageContentDetail[]>,
): Promise<MessageContent> {
  const text = getMessageTextContent(message)
  const { attachments } = new ServerMessage(message)
  const images = await load(imagesOf(attachments))
  if (images.length > 0) return text ? [{ type: 'text', text }, ...images] : images
  // A message that holds only files is about those files.
  return text || attachments.map(({ filename }) => filename).join(', ')
}

/** A model cannot fetch this server's files, so they travel inside the request, newest first. */
class Images {
  readonly #sources: StartSources
  #count = 0
  #bytes = 0

  constructor(sources: StartSources) {
    this.#sources = sources
  }

  /** Those of the last message are all loaded. */
  async load(attached: Attachment[], isLast: boolean): Promise<MessageContentDetail[]> {
    const parts: MessageContentDetail[] = []
    for (const image of attached) {
      if (++this.#count > maxImages && !isLast) break
      const url = await this.#urlOf(image, isLast)
      if (url) parts.push({ type: 'image_url', image_url: { url } })
    }
    return parts
  }

  async #urlOf(
    { id, url, mediaType, filename }: Attachment,
    isLast: boolean,
  ): Promise<string | undefined> {
    if (!id) return url
    const path = getStoredFilePath({ id })
    const stats = this.#sources.uploadIds.includes(id) && (await stat(path).catch(() => undefined))
    if (!stats) {
      const text = `The image ${filename} is no longer on the server, so the model did not see it.`
      return void currentScope().onModelNews?.({ kind: 'notice', text })
    }
    if (!isLast && (this.#bytes += stats.size) > maxEarlierImageBytes) return undefined
    this.#sources.hold.take(stats.size)
    return `data:${mediaType};base64,${await readFile(path, 'base64')}`
  }
}
