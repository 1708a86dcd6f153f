import type { ChatTransport, UIMessage as SdkMessage } from 'ai'
import type { MessageMetadata } from '../../../lib/protocol/message.ts'
import { request } from '../api.ts'
import { t } from '../text/text.ts'
import { answerStream, type StreamOutcome } from './answer-stream.ts'

export type ChatMessage = SdkMessage<MessageMetadata>

interface TransportListeners {
  /** The server has begun to answer. */
  onOpen(): void
  onOutcome(outcome: StreamOutcome): void
}

/** Sends only the newest message, as the server has the rest. */
export function createTransport(listeners: TransportListeners): ChatTransport<ChatMessage> {
  const open = ({ body }: Response) => {
    if (!body) throw new Error(t('The server sent an empty answer.'))
    listeners.onOpen()
    return answerStream(body, listeners.onOutcome)
  }
  return {
    async sendMessages({ chatId, messages, trigger, body, abortSignal: signal }) {
      const message = { ...messages.at(-1), metadata: undefined }
      const json = { ...body, id: chatId, message, trigger }
      return open(await request('/api/chat', { method: 'POST', json, signal }))
    },
    async reconnectToStream({ chatId, abortSignal: signal }) {
      const response = await request(`/api/chat/${encodeURIComponent(chatId)}/stream`, { signal })
      return response.status === 204 ? null : open(response)
    },
  }
}
