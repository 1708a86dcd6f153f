import { useCallback, useEffect, useState, useSyncExternalStore } from 'react'
import { basePath, withBasePath } from '../api.ts'
import { Conversation, type ConversationState } from '../conversation/conversation.ts'

export interface Navigation extends ConversationState {
  conversation: Conversation
  /** Opens a stored chat or, without an id, a new one. */
  open(chatId?: string): void
}

export function chatAddress(chatId?: string): string {
  return chatId === undefined
    ? basePath || '/'
    : withBasePath(`/chat/${encodeURIComponent(chatId)}`)
}

function chatIdInAddress(): string | undefined {
  const encoded = /^\/chat\/([^/]+)/.exec(location.pathname.slice(basePath.length))?.[1]
  return encoded && decodeURIComponent(encoded)
}

/** Keeps the open chat and the address in step, without a trip to the server for either. */
export function useNavigation(): Navigation {
  const [conversation, setConversation] = useState(() => new Conversation(chatIdInAddress()))
  const state = useSyncExternalStore(conversation.subscribe, conversation.getState)

  useEffect(() => {
    conversation.open()
    return () => conversation.close()
  }, [conversation])

  useEffect(() => {
    const follow = () => {
      const id = chatIdInAddress()
      setConversation((current) => (current.id === id ? current : new Conversation(id)))
    }
    addEventListener('popstate', follow)
    return () => removeEventListener('popstate', follow)
  }, [])

  useEffect(() => {
    if (state.phase === 'open' && chatIdInAddress() === undefined) {
      history.replaceState(null, '', chatAddress(conversation.id))
    }
  }, [conversation, state.phase])

  const open = useCallback(
    (chatId?: string) => {
      if (chatId === conversation.id) return
      if (chatId !== chatIdInAddress()) history.pushState(null, '', chatAddress(chatId))
      const workflow = chatId === undefined ? conversation.getState().workflow : undefined
      setConversation(new Conversation(chatId, workflow))
    },
    [conversation],
  )

  return { ...state, conversation, open }
}
