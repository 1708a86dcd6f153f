// A chat that the person leaves stays alive until it has sent what they asked it to send.
import { draftOf } from '../composer/draft.ts'
import { Conversation } from '../conversation/conversation.ts'
import { unconfirmedChats } from '../conversation/unconfirmed.ts'
import { keep, kept, useKept } from '../kept.ts'

/** By id: the chat on screen, and those that are still at work or hold an unsent message. */
const alive = new Map<string, Conversation>()
const stopWatching = new WeakMap<Conversation, () => void>()

// Closing the tab would end what the page has promised to do later.
globalThis.addEventListener?.('beforeunload', (event) => {
  if ([...alive.values()].some((each) => draftOf(each).isWaiting)) event.preventDefault()
})

/** Chats, by id, whose message was not sent after the person had left them. */
export function useUnsentChats(): string[] {
  return useKept<string[]>('unsent')[0] ?? []
}

export function setUnsent(chatId: string, isUnsent: boolean): void {
  const others = kept<string[]>('unsent')?.filter((id) => id !== chatId) ?? []
  keep('unsent', isUnsent ? [...others, chatId] : others)
}

/** The chat with this id or, without one, a new chat on `workflow`. */
export function conversationFor(chatId?: string, workflow?: string): Conversation {
  const begun = unconfirmedChats()
  if (chatId !== undefined && !begun.includes(chatId))
    return alive.get(chatId) ?? new Conversation(chatId)
  const isFree = (each: Conversation) => {
    const { phase, isSending } = each.getState()
    return chatId === undefined ? phase === 'new' && !isSending : each.id === chatId
  }
  const newId = chatId ?? begun.find((id) => !alive.has(id))
  return [...alive.values()].find(isFree) ?? new Conversation(undefined, workflow, newId)
}

export function enter(conversation: Conversation): void {
  stopWatching.get(conversation)?.()
  alive.set(conversation.id, conversation)
  setUnsent(conversation.id, false)
  void conversation.refresh()
}

export function leave(conversation: Conversation): void {
  const draft = draftOf(conversation)
  const isAtWork = () => conversation.getState().isSending || draft.isOnItsWay || draft.isWaiting
  const wasSending = conversation.getState().isSending || draft.isOnItsWay
  const closeIfDone = () => {
    if (isAtWork()) return
    stopWatching.get(conversation)?.()
    conversation.close()
    if (wasSending && draft.wasHeldBack) setUnsent(conversation.id, true)
    else alive.delete(conversation.id)
  }
  stopWatching.set(conversation, draft.subscribe(closeIfDone))
  closeIfDone()
}
