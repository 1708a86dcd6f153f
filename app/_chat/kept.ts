import { useSyncExternalStore } from 'react'
import { recall, remember } from './browser-storage.ts'

// Memory comes first, as the tab's storage may be full or off.
const values = new Map<string, unknown>()
const listeners = new Set<() => void>()

/** What `keep` was last given in this tab, also before a reload. */
export function kept<T>(key: string): T | undefined {
  if (!values.has(key)) {
    try {
      values.set(key, JSON.parse(recall('sessionStorage', `kept.${key}`) ?? ''))
    } catch {
      values.set(key, undefined)
    }
  }
  return values.get(key) as T | undefined
}

/** Takes a JSON value, or `undefined` to forget. */
export function keep(key: string, value: unknown): void {
  values.set(key, value)
  remember('sessionStorage', `kept.${key}`, JSON.stringify(value) ?? '')
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** State for what a person types. It outlasts its component and a reload, until it is unset. */
export function useKept<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  const value = useSyncExternalStore(subscribe, () => kept<T>(key))
  return [value, (next) => keep(key, next)]
}
