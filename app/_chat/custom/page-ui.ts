import { createContext, use, useMemo } from 'react'
import type { ChatMessageContext, ChatUI, PageUi } from '../../../lib/ui/chat-ui.ts'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { Markdown } from '../markdown/markdown.tsx'
import { outgoingParts } from './outgoing-parts.ts'

export const MessageIdContext = createContext<string | undefined>(undefined)

function useChatUI(): ChatUI {
  const { chatId, messages, status, config, sendMessage, stop } = useChatContext()
  const { conversation } = useConversation()

  const actions = useMemo(() => {
    const send: ChatUI['sendMessage'] = (message, options) =>
      sendMessage({ parts: outgoingParts(message) }, options)
    const regenerate: ChatUI['regenerate'] = (options) => {
      const messageId = options?.messageId ?? conversation.chat.messages.at(-1)?.id ?? ''
      return conversation.attempt(() => conversation.regenerate(messageId))
    }
    return { sendMessage: send, append: send, regenerate }
  }, [conversation, sendMessage])

  const isLoading = status === 'submitted' || status === 'streaming'
  return { chatId, messages, status, isLoading, config, stop, ...actions }
}

function useChatMessage(): ChatMessageContext {
  const { messages } = useChatContext()
  const messageId = use(MessageIdContext)
  const message = messages.findLast(({ id }) => id === messageId)
  return { message, isLast: message !== undefined && message === messages.at(-1) }
}

export const pageUi: PageUi = { useChatUI, useChatMessage, Markdown }
