import { recall, remember } from '../browser-storage.ts'
import { keep, kept, useKept } from '../kept.ts'

/** An edit that has not been saved. An artifact has at most one. */
export interface Draft {
  /** The version that the edit began from. */
  baseId: string
  baseText: string
  /** The text of the newest version at that time, if that was another. */
  newestText?: string
  text: string
}

export const draftKeyPrefix = 'canvas-draft:'

export function draftKey(chatId: string, artifactKey: string): string {
  return `${draftKeyPrefix}${chatId}:${artifactKey}`
}

export function getDraft(key: string): Draft | undefined {
  return kept<Draft>(key)
}

export function useDraft(key: string): Draft | undefined {
  return useKept<Draft>(key)[0]
}

/** Each tab has a draft of its own. A copy of the last one typed outlasts the closing of its tab. */
export function setDraft(key: string, draft: Draft | undefined): void {
  const isOwnCopy = recall('localStorage', key) === JSON.stringify(getDraft(key))
  const isChanged = draft !== undefined && draft.text !== draft.baseText
  if (isChanged || isOwnCopy) remember('localStorage', key, isChanged ? JSON.stringify(draft) : '')
  keep(key, draft)
}

/** Takes over the draft that another tab has left, unless this one has its own. */
export function adoptDraft(key: string): void {
  const copy = recall('localStorage', key)
  if (copy && !getDraft(key)) keep(key, JSON.parse(copy))
}
