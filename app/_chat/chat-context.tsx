'use client'

import { useChat } from '@ai-sdk/react'
import type { ChatStatus } from 'ai'
import { createContext, type ReactNode, use, useMemo, useSyncExternalStore } from 'react'
import type { ArtifactEdit } from '../../lib/protocol/artifact-edit.ts'
import type { PageConfig } from '../../lib/protocol/page-config.ts'
import type { MessagePart, UIMessage } from '../../lib/protocol/message.ts'
import { withArtifactEdits } from './conversation/artifact-edits.ts'
import type { Conversation, ConversationState } from './conversation/conversation.ts'

export type OutgoingMessage = { text: string } | { parts: MessagePart[] }

export interface ChatContextValue {
  /** A new chat has its id before its first message is sent. */
  chatId: string
  messages: UIMessage[]
  status: ChatStatus
  config: PageConfig
  /** Resolves to whether the server took the message. If it did not, the page shows why. */
  sendMessage(message: OutgoingMessage, options?: { body?: object }): Promise<boolean>
  stop(): Promise<void>
  /** Shows an edit that the server has stored. */
  addArtifactEdit(edit: ArtifactEdit): void
}

interface ConversationContextValue extends ConversationState {
  conversation: Conversation
  config: PageConfig
}

const ChatContext = createContext<ChatContextValue | undefined>(undefined)
const ConversationContext = createContext<ConversationContextValue | undefined>(undefined)

const renderIntervalMs = 50

interface ChatProviderProps {
  conversation: Conversation
  config: PageConfig
  children: ReactNode
}

export function ChatProvider({ conversation, config, children }: ChatProviderProps) {
  const chat = useChat({ chat: conversation.chat, experimental_throttle: renderIntervalMs })
  const state = useSyncExternalStore(conversation.subscribe, conversation.getState)
  // The hook's copy lags a little, and would show a finished chat as one with no answer.
  const current = state.isBusy ? chat.messages : conversation.chat.messages
  const messages = useMemo(() => withArtifactEdits(current, state.edits), [current, state.edits])
  const activeStatus = chat.status === 'streaming' ? 'streaming' : 'submitted'
  const restingStatus = messages.at(-1)?.metadata?.status === 'failed' ? 'error' : 'ready'
  const status = state.isBusy ? activeStatus : restingStatus

  const actions = useMemo<Pick<ChatContextValue, 'sendMessage' | 'stop' | 'addArtifactEdit'>>(
    () => ({
      sendMessage: (message, options) => {
        const parts = 'parts' in message ? message.parts : [{ type: 'text', text: message.text }]
        return conversation.attempt(() => conversation.send(parts, options?.body))
      },
      stop: async () => void (await conversation.attempt(() => conversation.stop())),
      addArtifactEdit: (edit) => conversation.addArtifactEdit(edit),
    }),
    [conversation],
  )
  const live = useMemo<ChatContextValue>(
    () => ({ chatId: conversation.id, messages, status, config, ...actions }),
    [conversation, messages, status, config, actions],
  )
  const steady = useMemo(() => ({ ...state, conversation, config }), [state, conversation, config])

  return (
    <ConversationContext value={steady}>
      <ChatContext value={live}>{children}</ChatContext>
    </ConversationContext>
  )
}

/** The open chat. Its users render again with every piece of a streaming answer. */
export function useChatContext(): ChatContextValue {
  const value = use(ChatContext)
  if (!value) throw new Error('useChatContext needs a ChatProvider above it.')
  return value
}

/** The open chat without its messages, for whatever should sit still while an answer streams. */
export function useConversation(): ConversationContextValue {
  const value = use(ConversationContext)
  if (!value) throw new Error('useConversation needs a ChatProvider above it.')
  return value
}
