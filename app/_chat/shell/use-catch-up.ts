import { useEffect } from 'react'
import { mayPoll, onChange } from '../changes.ts'
import { onReconnect } from '../connection.ts'
import type { Conversation } from '../conversation/conversation.ts'

const waitingPollMs = 2000

/** Keeps the open chat up to date with what happens outside this tab. */
export function useCatchUp(conversation: Conversation, isWaiting: boolean): void {
  useEffect(() => onChange((isOwn) => isOwn || conversation.refresh()), [conversation])
  useEffect(() => onReconnect(() => conversation.refresh()), [conversation])
  useEffect(() => {
    if (!isWaiting) return
    let isAsking = false
    const timer = setInterval(async () => {
      if (isAsking || !mayPoll()) return
      isAsking = true
      await conversation.refresh()
      isAsking = false
    }, waitingPollMs)
    return () => clearInterval(timer)
  }, [conversation, isWaiting])
}
