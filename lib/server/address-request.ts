import type { IncomingMessage } from 'node:http'
import { hostnameOf, isLoopback } from '../http/origins.ts'
import { applicationHeader, localHeader } from './dispatch.ts'

/**
 * Marks a request for the application `id`, overwriting whatever a client put in these headers.
 * Call it before Next sees the request, since Next adds forwarding headers of its own.
 */
export function addressRequest(request: IncomingMessage, id: string): void {
  const { headers, socket } = request
  const proxied = ['forwarded', 'x-forwarded-for', 'x-real-ip'].some((name) => name in headers)
  const local =
    !proxied && isLoopback(socket.remoteAddress ?? '') && isLoopback(hostnameOf(headers.host ?? ''))
  headers[applicationHeader] = id
  headers[localHeader] = String(local)
}
