import { useCallback, useEffect, useState, useSyncExternalStore } from 'react'
import { basePath, withBasePath } from '../api.ts'
import { focusMessageBox } from '../composer/message-box.ts'
import type { Conversation, ConversationState } from '../conversation/conversation.ts'
import { conversationFor, enter, leave } from './open-chats.ts'
import { useCatchUp } from './use-catch-up.ts'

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
  try {
    return encoded && decodeURIComponent(encoded)
  } catch {
    // No chat has such an id, which the server will say.
    return encoded
  }
}

/** Keeps the open chat and the address in step, without a trip to the server for either. */
export function useNavigation(): Navigation {
  const [conversation, setConversation] = useState(() => conversationFor(chatIdInAddress()))
  const state = useSyncExternalStore(conversation.subscribe, conversation.getState)

  useEffect(() => {
    enter(conversation)
    return () => leave(conversation)
  }, [conversation])
  useCatchUp(conversation, state.waits.length > 0)

  useEffect(() => {
    const follow = () => setConversation(conversationFor(chatIdInAddress()))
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
      const next = conversationFor(chatId, conversation.getState().workflow)
      const storedId = next.getState().phase === 'new' ? undefined : next.id
      if (storedId !== chatIdInAddress()) history.pushState(null, '', chatAddress(storedId))
      setConversation(next)
      if (next === conversation && chatId === undefined) focusMessageBox()
    },
    [conversation],
  )

  return { ...state, conversation, open }
}
