import type { Call } from './resource.ts'

const encoder = new TextEncoder()

/** Proxies must neither buffer the stream nor compress it. */
const streamHeaders = {
  'Content-Type': 'text/event-stream',
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
}

export interface EventSource {
  /** Waits for the next events, already formatted. */
  next(): Promise<{ text: string; done: boolean }>
  /** Called if the client leaves before the end. */
  onDisconnect(): void
}

/** Server-sent events, pulled only as fast as the client reads them. One that stalls is dropped. */
export function eventStream(
  { request: { signal }, limits: { heartbeatMs, stallMs } }: Call,
  source: EventSource,
  headers: Record<string, string>,
): Response {
  let readAt = Date.now()
  let heartbeat: NodeJS.Timeout | undefined
  let ended = false
  function end(): void {
    ended = true
    clearInterval(heartbeat)
    signal.removeEventListener('abort', disconnect)
  }
  function disconnect(): void {
    if (ended) return
    end()
    source.onDisconnect()
  }

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      heartbeat = setInterval(() => {
        if ((controller.desiredSize ?? 0) > 0) {
          readAt = Date.now()
          controller.enqueue(encoder.encode(': heartbeat\n\n'))
        } else if (Date.now() - readAt > stallMs) {
          disconnect()
          controller.error(new Error('The client stopped reading.'))
        }
      }, heartbeatMs)
    },
    async pull(controller) {
      readAt = Date.now()
      let events = await source.next()
      // A pull that enqueues nothing is not repeated.
      while (!events.text && !events.done) events = await source.next()
      if (ended) return
      controller.enqueue(encoder.encode(events.text))
      if (!events.done) return
      end()
      controller.close()
    },
    cancel: disconnect,
  })
  if (signal.aborted) disconnect()
  else signal.addEventListener('abort', disconnect)
  return new Response(body, { headers: { ...streamHeaders, ...headers } })
}
