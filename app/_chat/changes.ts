/** `isOwn`: this tab made the change. */
type Listener = (isOwn: boolean) => void

const listeners = new Set<Listener>()
const otherTabs = globalThis.document && new BroadcastChannel('flowhost.chats')

let isPolling = true

/** A poll that lacks credentials would only ask the person for them again and again. */
export function setPolling(isOn: boolean): void {
  isPolling = isOn
}

export function mayPoll(): boolean {
  return isPolling && !document.hidden
}

/** Tells this tab and the others that some chat has changed. */
export function announceChange(): void {
  otherTabs?.postMessage(null)
  for (const listener of listeners) listener(true)
}

/**
 * Calls `listener` whenever chats may have changed. A hidden tab waits until it is shown.
 * It also polls, since other devices, schedules and the API announce nothing.
 */
export function onChange(listener: Listener, pollMs = 60_000): () => void {
  const listening = new AbortController()
  const { signal } = listening
  const catchUp = () => document.hidden || listener(false)
  otherTabs.addEventListener('message', catchUp, { signal })
  document.addEventListener('visibilitychange', catchUp, { signal })
  addEventListener('focus', catchUp, { signal })
  const timer = setInterval(() => mayPoll() && listener(false), pollMs)
  listeners.add(listener)
  return () => {
    listening.abort()
    clearInterval(timer)
    listeners.delete(listener)
  }
}
