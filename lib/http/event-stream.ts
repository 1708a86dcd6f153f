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

export interface EventStreamOptions {
  heartbeatMs: number
  /** The request's. */
  signal: AbortSignal
  headers?: Record<string, string>
}

/** Server-sent events, pulled only as fast as the client reads them. */
export function eventStream(source: EventSource, options: EventStreamOptions): Response {
  const { heartbeatMs, signal, headers } = options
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
        if ((controller.desiredSize ?? 0) > 0) controller.enqueue(encoder.encode(': heartbeat\n\n'))
      }, heartbeatMs)
    },
    async pull(controller) {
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
