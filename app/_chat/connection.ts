import { basePath } from './base-path.ts'

const probeDelaysMs = [500, 1000, 2000]
const longestProbeDelayMs = 4000

const listeners = new Set<() => void>()
let isProbing = false

/** Calls `listener` whenever the server answers again after an outage. */
export function onReconnect(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** Asks the server until it answers, and then tells the listeners. */
export async function awaitServer(): Promise<void> {
  if (isProbing) return
  isProbing = true
  for (let tries = 0; isProbing; tries++) {
    await new Promise((resolve) => setTimeout(resolve, probeDelaysMs[tries] ?? longestProbeDelayMs))
    const response = await fetch(`${basePath}/api/health`).catch(() => undefined)
    // Our server answers in JSON even when a check fails. A proxy in its place does not.
    isProbing = !response?.headers.get('content-type')?.includes('json')
  }
  for (const listener of [...listeners]) listener()
}
