import type { Call } from './resource.ts'

const encoder = new TextEncoder()

/** Proxies must neither buffer the stream nor compress it. */
const streamHeaders = {
  'Content-Type': 'text/event-stream',
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
}

export interface EventSource {
  /** Waits for the next events, already formatted. Meanwhile it may `offer` earlier ones. */
  next(offer: (text: string) => boolean): Promise<{ text: string; done: boolean }>
  /** Called if the client leaves before the end. */
  onDisconnect(): void
}

/** Sends text to the client. It gives a promise when no more should be sent until that resolves. */
type Write = (text: string) => Promise<void> | undefined

/** Sends events only as fast as the client reads them, with heartbeats. One that stalls is dropped. */
export class EventPump {
  /** Called if the client has read nothing for too long. */
  onStall: ((error: Error) => void) | undefined
  readonly #source: EventSource
  readonly #signal: AbortSignal
  readonly #heartbeat: NodeJS.Timeout
  #write: Write | undefined
  #draining: Promise<void> | undefined
  #sentAt = Date.now()
  #hasEnded = false

  constructor({ request, limits }: Call, source: EventSource) {
    this.#source = source
    this.#signal = request.signal
    this.#heartbeat = setInterval(() => this.#beat(limits.stallMs), limits.heartbeatMs)
    if (this.#signal.aborted) this.disconnect()
    else this.#signal.addEventListener('abort', this.disconnect)
  }

  /** Resolves with whether all was sent. */
  async run(write: Write): Promise<boolean> {
    this.#write = write
    while (!this.#hasEnded) {
      const { text, done } = await this.#source.next(this.#offer)
      if (this.#hasEnded) break
      if (text) this.#send(text)
      if (done) return this.#end()
      if (this.#draining) await this.#draining
    }
    return false
  }

  readonly disconnect = (): void => {
    if (this.#end()) this.#source.onDisconnect()
  }

  readonly #offer = (text: string): boolean => {
    if (this.#draining || this.#hasEnded) return false
    this.#send(text)
    return true
  }

  #send(text: string): void {
    this.#sentAt = Date.now()
    const draining = this.#write?.(text)?.then(() => {
      if (this.#draining === draining) this.#draining = undefined
    }, this.disconnect)
    this.#draining = draining
  }

  #beat(stallMs: number): void {
    if (this.#write && !this.#draining) return this.#send(': heartbeat\n\n')
    if (Date.now() - this.#sentAt <= stallMs) return
    this.disconnect()
    this.onStall?.(new Error('The client stopped reading.'))
  }

  /** Tells whether it was still going. */
  #end(): boolean {
    if (this.#hasEnded) return false
    clearInterval(this.#heartbeat)
    this.#signal.removeEventListener('abort', this.disconnect)
    return (this.#hasEnded = true)
  }
}

const pumps = new WeakMap<ReadableStream, EventPump>()

/** What feeds this body, for a server that can write to its socket without the cost of a stream. */
export function pumpOf(body: ReadableStream): EventPump | undefined {
  return pumps.get(body)
}

/** Server-sent events. */
export function eventStream(
  call: Call,
  source: EventSource,
  headers: Record<string, string>,
): Response {
  const pump = new EventPump(call, source)
  let onPull: (() => void) | undefined
  const body = new ReadableStream<Uint8Array>(
    {
      start: (controller) => void (pump.onStall = (error) => controller.error(error)),
      pull(controller) {
        if (onPull) return onPull()
        onPull = () => {}
        const write: Write = (text) =>
          new Promise((resolve) => {
            onPull = resolve
            controller.enqueue(encoder.encode(text))
          })
        pump
          .run(write)
          .then((isWhole) => isWhole && controller.close())
          .catch((error: unknown) => {
            pump.disconnect()
            controller.error(error)
          })
      },
      cancel: pump.disconnect,
    },
    { highWaterMark: 0 },
  )
  pumps.set(body, pump)
  return new Response(body, { headers: { ...streamHeaders, ...headers } })
}
