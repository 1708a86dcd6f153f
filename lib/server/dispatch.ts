import type { IncomingMessage } from 'node:http'
import { globalSlot } from '../core/global-slot.ts'
import type { Api } from '../http/api.ts'
import { hostnameOf, isLoopback } from '../http/origins.ts'

// Next's bundle has its own copy of every module, so applications are built outside it and found
// here. A process may hold several. The server that owns the socket names its own in a header,
// and overwrites whatever a client put there.
const applications = globalSlot('applications', () => new Map<string, Api>())
const applicationHeader = 'x-flowhost-application'
const localHeader = 'x-flowhost-local'

/** Where an ejected project's application is registered. It takes what names no other. */
export const fallbackId = 'fallback'

/** `id` must be unguessable: only a request that carries it is believed about being local. */
export function register(id: string, api: Api): () => void {
  applications.set(id, api)
  return () => applications.delete(id)
}

/** Call it before Next sees the request, since Next adds forwarding headers of its own. */
export function address(request: IncomingMessage, id: string): void {
  const { headers, socket } = request
  const proxied = ['forwarded', 'x-forwarded-for', 'x-real-ip'].some((name) => name in headers)
  const local =
    !proxied && isLoopback(socket.remoteAddress ?? '') && isLoopback(hostnameOf(headers.host ?? ''))
  headers[applicationHeader] = id
  headers[localHeader] = String(local)
}

/** What every Next route handler calls. */
export async function dispatch(request: Request): Promise<Response> {
  const id = request.headers.get(applicationHeader) ?? fallbackId
  const api = applications.get(id) ?? applications.get(fallbackId)
  if (!api) return notStarted('Start the app with "npm start", not with Next itself.')
  const addressed = id !== fallbackId && applications.has(id)
  return api(request, { local: addressed && request.headers.get(localHeader) === 'true' })
}

export function notStarted(advice: string): Response {
  const message = `No ChatServer is running. ${advice}`
  return Response.json({ error: { code: 'not_started', message } }, { status: 503 })
}
