import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js'
import { FlowhostError, isFlowhostError } from '../../core/error.ts'
import { ToolError } from '../tool-failure.ts'
import { tool, type ToolOptions } from '../tool.ts'
import type { Tool } from '../types.ts'
import { connectionTo } from './connection.ts'
import type { McpServer } from './transport.ts'

export type McpToolsOptions = McpServer &
  Pick<ToolOptions<unknown>, 'timeout' | 'targets'> & {
    /** The server's names of the tools to take. Default: all. */
    include?: readonly string[]
    /** Put before each name, with `_`, to keep two servers' tools apart. */
    toolNamePrefix?: string
    /** For all the server's tools, or decided by the server's name for one and its arguments. */
    needsApproval?: boolean | ((name: string, args: unknown) => boolean | Promise<boolean>)
  }

export interface McpTools extends Array<Tool> {
  /** Ends the connection now. It opens again if a tool is called later. */
  close(): Promise<void>
}

/** The executor's timeout governs a call, so the SDK's own is set as far off as a timer allows. */
const never = 2 ** 31 - 1

/** The tools of an MCP server. Calls with the same settings share one connection. */
export async function mcpTools(options: McpToolsOptions): Promise<McpTools> {
  const server = serverOf(options)
  const connection = connectionTo(server)
  const listed = await connection.use(listTools).catch((error: unknown) => {
    throw isFlowhostError(error) ? error : connection.unavailable(error)
  })
  const names = listed.map(({ name }) => name)
  const { include = names } = options
  const missing = include.find((name) => !names.includes(name))
  if (missing) {
    const message = `The MCP server has no tool "${missing}". It has: ${names.join(', ')}.`
    throw new FlowhostError('invalid_tool', message)
  }
  const tools = listed
    .filter(({ name }) => include.includes(name))
    .map((each) => toTool(each, server, options))
  return Object.assign(tools, { close: () => connectionTo(server).close() })
}

function serverOf(options: McpServer): McpServer {
  if ('command' in options && options.command) {
    const { command, args, env, cwd } = options
    return { command, args, env, cwd }
  }
  if ('url' in options && URL.canParse(String(options.url))) {
    return { url: String(options.url), headers: options.headers }
  }
  throw new FlowhostError('invalid_tool', 'mcpTools() needs a command, or a valid url.')
}

async function listTools(client: Client): Promise<ListedTool[]> {
  const tools: ListedTool[] = []
  const seen = new Set<string | undefined>()
  for (let cursor: string | undefined; !seen.has(cursor);) {
    seen.add(cursor)
    const page = await client.listTools({ cursor })
    tools.push(...page.tools)
    cursor = page.nextCursor || undefined
  }
  return tools
}

function toTool(
  { name, description = '', inputSchema }: ListedTool,
  server: McpServer,
  { toolNamePrefix, needsApproval: rule, timeout, targets }: McpToolsOptions,
): Tool {
  const prefixed = toolNamePrefix ? `${toolNamePrefix}_${name}` : name
  return tool<Record<string, unknown>>({
    // MCP allows dots, slashes and longer names; models do not.
    name: prefixed.replace(/[^\w-]/g, '_').slice(-64),
    description,
    parameters: inputSchema,
    needsApproval: typeof rule === 'function' ? (args) => rule(name, args) : rule,
    timeout,
    targets,
    async execute(args, { signal }) {
      const result = await connectionTo(server).use((client) =>
        client.callTool({ name, arguments: args }, undefined, { signal, timeout: never }),
      )
      return outputOf(result as CallToolResult)
    },
  })
}

function outputOf({ content, structuredContent, isError }: CallToolResult): unknown {
  const text = content.map(textOf).join('\n')
  if (isError) throw new ToolError(text || 'The tool reported an error.')
  return text || structuredContent
}

function textOf(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return `[${block.name}](${block.uri})`
  if (block.type !== 'resource') return `[${block.mimeType} content, not shown]`
  const { resource } = block
  return 'text' in resource ? resource.text : `[binary resource ${resource.uri}, not shown]`
}
