import { basename } from 'node:path'
import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { FlowhostError, messageOf } from '../../core/error.ts'
import { globalSlot } from '../../core/global-slot.ts'
import { isRecord } from '../../core/json.ts'
import { withoutSecrets } from '../../core/log.ts'
import { inScope } from '../../core/scope.ts'
import { createTransport, endSession, holdProcess, type McpServer } from './transport.ts'

const idleMs = 10 * 60_000
const connections = globalSlot('mcp-connections', () => new Map<string, McpConnection>())

/** The one connection for these settings, so that a factory starts no process per request. */
export function connectionTo(server: McpServer): McpConnection {
  const key = JSON.stringify(server)
  if (!connections.has(key)) {
    connections.set(key, new McpConnection(server, () => connections.delete(key)))
  }
  return connections.get(key)!
}

/** Connects on use, connects again after the server has gone, and closes when long idle. */
export class McpConnection {
  readonly #server: McpServer
  readonly #forget: () => void
  readonly #uses = new Set<Promise<unknown>>()
  #client: Promise<Client> | undefined
  #idleTimer: NodeJS.Timeout | undefined
  #closing: Promise<void> | undefined

  constructor(server: McpServer, forget: () => void) {
    this.#server = server
    this.#forget = forget
  }

  async use<T>(action: (client: Client) => Promise<T>): Promise<T> {
    clearTimeout(this.#idleTimer)
    const use = this.#perform(action)
    this.#uses.add(use)
    try {
      return await use
    } finally {
      this.#uses.delete(use)
      if (this.#uses.size === 0 && !this.#closing) {
        this.#idleTimer = inScope({}, () => setTimeout(() => void this.close(), idleMs).unref())
      }
    }
  }

  /** Lets calls in flight finish first, since they may belong to other runs. */
  close(): Promise<void> {
    return (this.#closing ??= this.#shutDown())
  }

  /** Names the server without its arguments, path or query, which may hold secrets. */
  unavailable(cause: unknown): FlowhostError {
    const server = this.#server
    const name = 'command' in server ? basename(server.command) : new URL(server.url).origin
    const reason = withoutSecrets(messageOf(cause)).slice(0, 300)
    const advice = 'command' in server ? 'its command and arguments' : 'its URL and headers'
    const message = `The MCP server "${name}" is not available (${reason}). Check ${advice}.`
    return new FlowhostError('mcp_unavailable', message, { cause })
  }

  async #perform<T>(action: (client: Client) => Promise<T>, mayReconnect = true): Promise<T> {
    const connecting = (this.#client ??= inScope({}, () => this.#connect()))
    const client = await connecting
    try {
      return await action(client)
    } catch (error) {
      // A restarted server refuses the old session before it acts, so repeating is safe.
      const status = isRecord(error) && client.transport?.sessionId ? error.code : undefined
      if (!mayReconnect || (status !== 404 && status !== 400)) throw error
      if (this.#client === connecting) this.#client = undefined
      return this.#perform(action, false)
    }
  }

  async #connect(): Promise<Client> {
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js')
    const client = new Client({ name: 'flowhost', version: '1' })
    try {
      await client.connect(await createTransport(this.#server))
    } catch (cause) {
      this.#client = undefined
      throw this.unavailable(cause)
    }
    client.onclose = () => (this.#client = undefined)
    holdProcess(client.transport, false)
    return client
  }

  async #shutDown(): Promise<void> {
    this.#forget()
    clearTimeout(this.#idleTimer)
    await Promise.allSettled(this.#uses)
    const client = await this.#client?.catch(() => undefined)
    holdProcess(client?.transport, true)
    await endSession(client?.transport)
    await client?.close()
  }
}
