import { useSyncExternalStore } from 'react'
import { useConversation } from '../chat-context.tsx'
import { type Draft, draftOf, type DraftState } from './draft.ts'

/** The open chat's draft, and one piece of its state. */
export function useDraft<T>(select: (state: DraftState) => T): [Draft, T] {
  const draft = draftOf(useConversation().conversation)
  return [draft, useSyncExternalStore(draft.subscribe, () => select(draft.getState()))]
}
