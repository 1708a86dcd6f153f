import type { ChildProcess } from 'node:child_process'
import type { Socket } from 'node:net'
import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import { untilAborted } from '../../core/deadline.ts'
import { failingLostAnswers } from './lost-answers.ts'

/** A server that is started as a child process. */
export interface McpCommand {
  command: string
  args?: string[]
  /** Added to a few safe variables such as `PATH`. The rest of the environment is not passed on. */
  env?: Record<string, string>
  cwd?: string
}

/** A server that speaks Streamable HTTP. */
export interface McpEndpoint {
  url: string | URL
  headers?: Record<string, string>
}

export type McpServer = McpCommand | McpEndpoint

export async function createTransport(server: McpServer): Promise<Transport> {
  if ('command' in server) {
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js')
    return new StdioClientTransport(server)
  }
  const http = await import('@modelcontextprotocol/sdk/client/streamableHttp.js')
  return new http.StreamableHTTPClientTransport(new URL(server.url), {
    requestInit: { headers: server.headers },
    fetch: failingLostAnswers(withoutNotificationStream),
  })
}

/** That stream stays open for ever, which would keep a finished script from exiting. */
async function withoutNotificationStream(url: string | URL, init?: RequestInit): Promise<Response> {
  const opensStream = init?.method === 'GET' && !new Headers(init.headers).has('last-event-id')
  return opensStream ? new Response(null, { status: 405 }) : fetch(url, init)
}

/** Lets an HTTP server free its session. One that does not answer is left to time it out. */
export async function endSession(transport: Transport | undefined): Promise<void> {
  if (!transport?.sessionId) return
  const ending = (transport as StreamableHTTPClientTransport).terminateSession()
  await untilAborted(ending, AbortSignal.timeout(2000)).catch(() => {})
}

/** Whether the server's process keeps ours alive. It sees its input end when ours exits. */
export function holdProcess(transport: Transport | undefined, hold: boolean): void {
  // The SDK has no public way to its child.
  const child: ChildProcess | undefined = transport && Reflect.get(transport, '_process')
  const handles = [child, child?.stdin as Socket | undefined, child?.stdout as Socket | undefined]
  for (const handle of handles) handle?.[hold ? 'ref' : 'unref']()
}
