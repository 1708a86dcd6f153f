import { createContext, use, useMemo } from 'react'
import type { UIMessage } from '../../../lib/protocol/message.ts'
import { isPart } from '../../../lib/protocol/part-types.ts'
import { type AskedQuestion, isOpen } from '../../../lib/protocol/record.ts'
import type { ChatMessageContext, ChatUI, PageUi, QuestionState } from '../../../lib/ui/chat-ui.ts'
import { useChatContext, useConversation } from '../chat-context.tsx'
import { humanResponseOf } from '../conversation/message-content.ts'
import { isToAnswer, questionsByMessage, replyTo } from '../conversation/questions.ts'
import { Markdown } from '../markdown/markdown.tsx'
import { useIsReadOnly } from '../share/read-only.ts'
import { currentLocale, plural, t } from '../text/text.ts'
import { outgoingParts } from './outgoing-parts.ts'
import type { ViewProps } from './registry.ts'

/** Where in the chat a component stands. */
export const PlaceContext = createContext<Omit<ViewProps, 'events'>>({})

/** The component's own question, or else the first that its message has open. */
function questionAt(
  messages: UIMessage[],
  { messageId = '', questionId }: Omit<ViewProps, 'events'>,
): AskedQuestion | undefined {
  const questions = questionsByMessage(messages).get(messageId) ?? []
  return questions.find(({ id }) => id === questionId) ?? questions.find(isOpen) ?? questions.at(-1)
}

function useChatUI(): ChatUI {
  const { chatId, messages, status, config, sendMessage, stop } = useChatContext()
  const { conversation } = useConversation()
  const { messageId, questionId } = use(PlaceContext)

  const actions = useMemo(() => {
    // A reply from a card that is out of date must not answer whatever the chat is asking now.
    const send: ChatUI['sendMessage'] = (message, options) => {
      const question = questionAt(conversation.chat.messages, { messageId, questionId })
      const parts = outgoingParts(message).map((part) => {
        const namesNoOther = part.id === undefined || part.id === question?.partId
        const isOwn = question && namesNoOther && !isPart(question, 'tool_approval')
        return isOwn && isPart(part, 'human_response') ? replyTo(question, part.data) : part
      })
      const isReply = parts.some((part) => isPart(part, 'human_response'))
      return sendMessage(
        { parts },
        { body: { ...(isReply && { parentId: messageId }), ...options?.body } },
      )
    }
    const regenerate: ChatUI['regenerate'] = (options) => {
      const id = options?.messageId ?? conversation.chat.messages.at(-1)?.id ?? ''
      return conversation.attempt(() => conversation.regenerate(id))
    }
    return { sendMessage: send, append: send, regenerate }
  }, [conversation, sendMessage, messageId, questionId])

  const isLoading = status === 'submitted' || status === 'streaming'
  return {
    chatId,
    messages,
    status,
    isLoading,
    config,
    stop,
    t,
    plural,
    locale: currentLocale(),
    ...actions,
  }
}

function useChatMessage(): ChatMessageContext {
  const { messages } = useChatContext()
  const { messageId } = use(PlaceContext)
  const message = messages.findLast(({ id }) => id === messageId)
  return { message, isLast: message !== undefined && message === messages.at(-1) }
}

function useQuestion(): QuestionState {
  const { messages, sendMessage } = useChatUI()
  const place = use(PlaceContext)
  const isReadOnly = useIsReadOnly()
  const question = questionAt(messages, place)
  // In a chat from before questions were recorded, the next message is all that tells the answer.
  const next = messages[messages.findIndex(({ id }) => id === place.messageId) + 1]
  return {
    open: !isReadOnly && question !== undefined && isToAnswer(question),
    answer: question ? question.reply?.data : next && humanResponseOf(next)?.data,
    reply: (data) => sendMessage({ parts: [replyTo(question, data)] }),
  }
}

export const pageUi: PageUi = { useChatUI, useChatMessage, useQuestion, Markdown }
