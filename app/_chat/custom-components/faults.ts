import { useSyncExternalStore } from 'react'

/** An error of a component that has left the page, and so has no place to show it. */
interface Fault {
  filename: string
  error: string
}

let faults: Fault[] = []
const listeners = new Set<() => void>()

export function setFault(filename: string, error: string | undefined): void {
  const others = faults.filter((fault) => fault.filename !== filename)
  faults = error === undefined ? others : [...others, { filename, error }]
  // React may be in the middle of a commit.
  for (const listener of listeners) queueMicrotask(listener)
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function useFaults(): Fault[] {
  return useSyncExternalStore(subscribe, () => faults)
}
