import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import {
  CancelledNotificationSchema,
  isInitializeRequest,
} from '@modelcontextprotocol/sdk/types.js'
import { packageRoot } from '../../core/package-root.ts'
import { callKey, sessionHeader } from './running-calls.ts'
import { toolNames } from './tool-names.ts'
import { callWorkflow, inputSchema, type McpExchange, outputSchema } from './workflow-tool.ts'

let version: string | undefined

/** Answers one HTTP request with a server of its own, so that any instance can take any request. */
export async function serveMcp(exchange: McpExchange, body: unknown): Promise<Response> {
  const { request, limits } = exchange.call
  const server = await createServer(exchange)
  const transport = new WebStandardStreamableHTTPServerTransport({
    keepAliveMs: limits.heartbeatMs,
  })
  await server.connect(transport)
  // Closing aborts the signal of each call.
  if (request.signal.aborted) await server.close()
  request.signal.addEventListener('abort', () => void server.close())

  const response = await transport.handleRequest(request, { parsedBody: body })
  // Stored nowhere. It only tells this client's request ids from those of others.
  if (isInitializeRequest(body)) response.headers.set(sessionHeader, randomUUID())
  return response
}

async function createServer(exchange: McpExchange): Promise<McpServer> {
  const { call, running, service } = exchange
  const server = new McpServer({ name: 'flowhost', version: (version ??= readVersion()) })
  const catalog = await service.workflows.catalog(call.caller.user)
  for (const [name, workflow] of toolNames([...catalog.keys()])) {
    const { title, description = `Sends a message to the workflow "${title ?? workflow}".` } =
      catalog.get(workflow) ?? {}
    server.registerTool(name, { title, description, inputSchema, outputSchema }, (input, extra) =>
      callWorkflow(exchange, workflow, input, extra),
    )
  }
  server.server.setNotificationHandler(CancelledNotificationSchema, async ({ params }) => {
    if (params.requestId === undefined) return
    await running.cancel(call.caller, callKey(call, params.requestId))
  })
  return server
}

function readVersion(): string {
  const file = join(/* turbopackIgnore: true */ packageRoot, 'package.json')
  return JSON.parse(readFileSync(file, 'utf8')).version ?? '0.0.0'
}
