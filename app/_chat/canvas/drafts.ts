import { useSyncExternalStore } from 'react'

/** An edit that has not been saved. An artifact has at most one. */
export interface Draft {
  /** The version that the edit began from. */
  baseId: string
  baseText: string
  text: string
}

// Session storage lets a draft outlive a reload. Memory comes first, as storage may be full or off.
const drafts = new Map<string, Draft | undefined>()
const listeners = new Set<() => void>()

export function draftKey(chatId: string, artifactKey: string): string {
  return `flowhost.draft:${chatId}:${artifactKey}`
}

function stored(key: string): Draft | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(key) ?? 'null') as Draft | null) ?? undefined
  } catch {
    return undefined
  }
}

export function getDraft(key: string): Draft | undefined {
  if (!drafts.has(key)) drafts.set(key, stored(key))
  return drafts.get(key)
}

export function setDraft(key: string, draft: Draft | undefined): void {
  drafts.set(key, draft)
  try {
    sessionStorage.removeItem(key)
    if (draft) sessionStorage.setItem(key, JSON.stringify(draft))
  } catch {
    // It is still in memory.
  }
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function useDraft(key: string): Draft | undefined {
  return useSyncExternalStore(
    subscribe,
    () => getDraft(key),
    () => undefined,
  )
}
