import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { codeOf, FlowhostError, isFlowhostError } from '../../core/error.ts'
import { type AppScope, currentScope } from '../../core/scope.ts'
import { warnOfUnknownOptions } from '../../core/unknown-options.ts'
import { tool, type ToolOptions } from '../tool.ts'
import type { Tool } from '../types.ts'
import { closeConnection, connectionTo } from './connection-pool.ts'
import type { McpConnection } from './connection.ts'
import { checkTool, listTools, type UsableTool } from './list-tools.ts'
import { answerLost } from './lost-answers.ts'
import { outputOf } from './tool-result.ts'
import type { McpServer } from './transport.ts'

export type McpToolsOptions = McpServer &
  Pick<ToolOptions<unknown>, 'approvers' | 'approvalTimeout' | 'timeout' | 'targets'> & {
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

const commonOptions = [
  'include',
  'toolNamePrefix',
  'needsApproval',
  'approvers',
  'approvalTimeout',
  'timeout',
  'targets',
]

/** The tools of an MCP server. In one application, calls with the same settings share a connection. */
export async function mcpTools(options: McpToolsOptions): Promise<McpTools> {
  const server = serverOf(options)
  warnOfUnknownOptions('mcpTools()', options, [...Object.keys(server), ...commonOptions], {
    allowedTools: 'include',
    requestInit: 'headers',
  })
  const users = new Set<AppScope | undefined>()
  const connect = (): McpConnection => {
    const { app } = currentScope()
    users.add(app)
    return connectionTo(server, app)
  }
  const usable = await usableTools(connect(), options)
  const tools = Array.from(usable, ([name, each]) => toTool(name, each, connect, options))
  const close = async (): Promise<void> => {
    await Promise.all(Array.from(users, (app) => closeConnection(server, app)))
  }
  return Object.assign(tools, { close })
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

/** By the names that models get. A faulty tool is left out, unless it was asked for by name. */
async function usableTools(
  connection: McpConnection,
  { include, toolNamePrefix }: McpToolsOptions,
): Promise<Map<string, UsableTool>> {
  const listed = await connection.use(listTools).catch((error: unknown) => {
    throw isFlowhostError(error) ? error : connection.unavailable(error)
  })
  const names = listed.map(({ name }) => name)
  const missing = include?.find((name) => !names.includes(name))
  if (missing) {
    const message = `The MCP server has no tool "${missing}". It has: ${names.join(', ')}.`
    throw new FlowhostError('invalid_tool', message)
  }
  const usable = new Map<string, UsableTool>()
  for (const each of listed.filter(({ name }) => include?.includes(name) ?? true)) {
    const prefixed = toolNamePrefix ? `${toolNamePrefix}_${each.name}` : each.name
    // MCP allows dots, slashes and longer names; models do not.
    const name = prefixed.replace(/[^\w-]/g, '_').slice(-64)
    const checked = usable.has(name)
      ? { problem: `Another of its tools is already called ${name}.` }
      : await checkTool(each)
    if (!('problem' in checked)) usable.set(name, checked)
    else if (!include) connection.warnOfLeftOut(each.name, checked.problem)
    else {
      const message = `The MCP tool "${each.name}" cannot be used. ${checked.problem}`
      throw new FlowhostError('invalid_tool', message)
    }
  }
  return usable
}

function toTool(
  nameForModels: string,
  { name, description, inputSchema, outputSchema }: UsableTool,
  connect: () => McpConnection,
  { needsApproval: rule, approvers, approvalTimeout, timeout, targets }: McpToolsOptions,
): Tool {
  return tool<Record<string, unknown>>({
    name: nameForModels,
    description: description ?? '',
    parameters: inputSchema,
    needsApproval: typeof rule === 'function' ? (args) => rule(name, args) : rule,
    approvers,
    approvalTimeout,
    timeout,
    targets,
    async execute(args, { signal }) {
      const connection = connect()
      const result = await connection
        .use((client) =>
          client.callTool({ name, arguments: args }, undefined, { signal, timeout: never }),
        )
        .catch((error: unknown) => {
          // `fetch` fails with a TypeError, whose cause tells a broken connection from none.
          if (!(error instanceof TypeError)) throw error
          const broke = ['UND_ERR_SOCKET', 'ECONNRESET'].includes(codeOf(error.cause) ?? '')
          throw broke ? new Error(answerLost, { cause: error }) : connection.unavailable(error)
        })
      return outputOf(result as CallToolResult, outputSchema)
    },
  })
}
