import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { Writable } from 'node:stream'
import { codeOf } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { type Api, below, type Connection } from '../http/api.ts'
import { type EventPump, pumpOf } from '../http/event-stream.ts'
import { hostnameOf, isLoopback } from '../http/origins.ts'
import { Refusal, refusalResponse } from '../http/refusal.ts'
import { gzipInto } from './gzip.ts'

/** Serves Node's `http` and Express. With `next`, it passes on the paths that it has no route for. */
export type NodeListener = (
  request: IncomingMessage,
  response: ServerResponse,
  next?: () => void,
) => void

/** What Express and its body parsers add. */
type Incoming = IncomingMessage & { baseUrl?: string; body?: unknown; rawBody?: unknown }

export function nodeListener(api: Api, basePath: string, stallMs: number): NodeListener {
  return (incoming: Incoming, outgoing, next) => {
    // Express takes the path that it mounted us at off `url`. `basePath` may name that same path.
    const mount = incoming.baseUrl ?? ''
    const isMounted = below(mount, basePath) === undefined
    const url = urlOf(incoming, isMounted ? '' : mount)
    const connection = { ...connectionOf(incoming), mountedAt: isMounted ? mount : undefined }
    if (next && !api.serves(url.pathname, connection)) return next()

    const left = new AbortController()
    outgoing.once('close', () => outgoing.writableFinished || left.abort())
    const respond = async (): Promise<Response> => {
      const request = toRequest(incoming, url, left.signal)
      return request instanceof Refusal ? refusalResponse(request) : api.fetch(request, connection)
    }
    respond()
      .then((response) => send(response, outgoing, stallMs))
      .catch((err: unknown) => {
        const isClientGone = outgoing.destroyed || codeOf(err) === 'ABORT_ERR'
        logger()[isClientGone ? 'debug' : 'error']({ err }, 'A response was cut off')
        outgoing.destroy()
      })
      // Many clients read no response until their body has been taken, however early it is refused.
      .finally(() => incoming.removeAllListeners('data').resume())
  }
}

const bindings = new WeakMap<Server, boolean>()

/** Call it before Next sees the request, since Next adds forwarding headers of its own. */
export function connectionOf({ headers, socket }: IncomingMessage): Connection {
  const proxied = ['forwarded', 'x-forwarded-for', 'x-real-ip'].some((name) => name in headers)
  const local =
    !proxied && isLoopback(socket.remoteAddress ?? '') && isLoopback(hostnameOf(headers.host ?? ''))
  const { server } = socket as { server?: Server }
  if (server && !bindings.has(server)) {
    const bound = server.address()
    if (bound) bindings.set(server, typeof bound === 'object' && isLoopback(bound.address))
  }
  return { local, loopbackOnly: server && bindings.get(server) }
}

export function urlOf({ url = '/', headers, socket }: IncomingMessage, prefix = ''): URL {
  const named = `${'encrypted' in socket ? 'https' : 'http'}://${headers.host}`
  const origin = headers.host && URL.canParse(named) ? new URL(named).origin : 'http://localhost'
  // A request line may hold a whole URL, and a path may start with two slashes.
  const path = url.startsWith('/') ? url : url.replace(/^(\w+:\/\/)?[^/]*\/?/, '/')
  return new URL(origin + prefix + path)
}

function toRequest(incoming: Incoming, url: URL, signal: AbortSignal): Request | Refusal {
  const { method = 'GET' } = incoming
  if (method === 'TRACE') return new Refusal(405, 'method_not_allowed', 'TRACE is not allowed.')
  const headers = new Headers()
  for (const [name, value = []] of Object.entries(incoming.headers)) {
    if (!name.startsWith(':')) headers.set(name, [value].flat().join(', '))
  }
  if (method === 'GET' || method === 'HEAD') return new Request(url, { method, headers, signal })

  const body = incoming.readableDidRead ? parsedBody(incoming) : streamOf(incoming)
  if (body instanceof Refusal) return body
  return new Request(url, { method, headers, signal, body, duplex: 'half' } as RequestInit)
}

/** The body that a middleware such as `express.json()` has read before us. */
function parsedBody({ rawBody, body, headers }: Incoming): BodyInit | Refusal {
  const raw = rawBody ?? body
  if (typeof raw === 'string' || raw instanceof Uint8Array) return raw as BodyInit
  if (body !== undefined && /json/i.test(headers['content-type'] ?? '')) return JSON.stringify(body)
  const message =
    'Another middleware has read this body. Send it as application/json, or mount the chat before that middleware.'
  return new Refusal(400, 'body_already_read', message)
}

/** `Readable.toWeb` reads ahead, and closes the socket when its reader gives up. */
function streamOf(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  let isRead = false
  let isCancelled = false
  return new ReadableStream(
    {
      pull(controller) {
        if (isRead) return void incoming.resume()
        isRead = true
        if (incoming.readableEnded) return controller.close()
        if (incoming.destroyed) return controller.error(new Error('The client has left.'))
        incoming.on('data', (chunk: Buffer) => {
          if (isCancelled) return
          incoming.pause()
          controller.enqueue(chunk)
        })
        incoming.once('end', () => isCancelled || controller.close())
        incoming.once('error', (error) => controller.error(error))
      },
      cancel: () => void (isCancelled = true),
    },
    { highWaterMark: 0 },
  )
}

async function send(response: Response, outgoing: ServerResponse, stallMs: number): Promise<void> {
  const { status, headers, body } = response
  for (const [name, value] of headers) {
    if (name === 'set-cookie') outgoing.appendHeader(name, value)
    else outgoing.setHeader(name, value)
  }
  outgoing.statusCode = status
  if (!body) return void outgoing.end()
  if (headers.get('content-type') === 'text/event-stream') outgoing.flushHeaders()
  const pump = pumpOf(body)
  if (pump) return sendEvents(pump, outgoing, stallMs)

  const reader = body.getReader()
  const cancel = (): void => void reader.cancel().catch(() => {})
  if (outgoing.destroyed) return cancel()
  outgoing.once('close', cancel)
  let read = await reader.read()
  const sink = gzipInto(outgoing, read.value?.length ?? 0) ?? outgoing
  for (; !read.done; read = await reader.read()) {
    if (!sink.write(read.value)) await drained(sink, stallMs)
  }
  sink.end()
}

async function sendEvents(
  pump: EventPump,
  outgoing: ServerResponse,
  stallMs: number,
): Promise<void> {
  if (outgoing.destroyed) return pump.disconnect()
  outgoing.once('close', pump.disconnect)
  const isWhole = await pump.run((text) =>
    outgoing.write(text) ? undefined : drained(outgoing, stallMs),
  )
  if (isWhole) outgoing.end()
  else outgoing.destroy()
}

/** Rejects when the client has left, or has read nothing for `stallMs`. */
async function drained(outgoing: Writable, stallMs: number): Promise<void> {
  const gone = new AbortController()
  const giveUp = (): void => gone.abort()
  const timer = setTimeout(giveUp, outgoing.destroyed ? 0 : stallMs)
  outgoing.once('close', giveUp)
  await once(outgoing, 'drain', gone).finally(() => {
    clearTimeout(timer)
    outgoing.off('close', giveUp)
  })
}
