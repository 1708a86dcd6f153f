import type { IncomingMessage } from 'node:http'
import { applicationHeader, connectionHeader } from './dispatch.ts'
import { connectionOf } from './node-listener.ts'

/** Marks a request that Next will serve for the application `id`, over whatever a client wrote. */
export function addressRequest(request: IncomingMessage, id: string): void {
  request.headers[connectionHeader] = JSON.stringify(connectionOf(request))
  request.headers[applicationHeader] = id
}
