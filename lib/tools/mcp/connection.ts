import { basename } from 'node:path'
import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { FlowhostError, messageOf } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { logger, withoutSecrets } from '../../core/log.ts'
import { inScope } from '../../core/scope.ts'
import { createTransport, endSession, holdProcess, type McpServer } from './transport.ts'

const idleMs = 10 * 60_000

/** Connects on use, connects again after the server has gone, and closes when long idle. */
export class McpConnection {
  /** Tells the pool that holds it to let it go. */
  onClosing?: () => void
  readonly #server: McpServer
  readonly #warnings = new Set<string>()
  readonly #uses = new Set<Promise<unknown>>()
  #client: Promise<Client> | undefined
  #idleTimer: NodeJS.Timeout | undefined
  #closing: Promise<void> | undefined

  constructor(server: McpServer) {
    this.#server = server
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

  unavailable(cause: unknown): FlowhostError {
    // `fetch` says only that it failed, and keeps the reason in `cause`.
    const deepest = cause instanceof TypeError && cause.cause ? cause.cause : cause
    const reason = withoutSecrets(messageOf(deepest) || messageOf(cause)).slice(0, 300)
    const advice = 'command' in this.#server ? 'its command and arguments' : 'its URL and headers'
    const message = `The MCP server "${this.#name}" is not available (${reason}). Check ${advice}.`
    return new FlowhostError('mcp_unavailable', message, { cause })
  }

  /** Says it once, though a factory lists the tools for every request. */
  warnOfLeftOut(toolName: string, problem: string): void {
    const warning = `The tool "${toolName}" of the MCP server "${this.#name}" is left out. ${problem}`
    if (!this.#warnings.has(warning)) logger().warn(warning)
    this.#warnings.add(warning)
  }

  /** Without the server's arguments, path or query, which may hold secrets. */
  get #name(): string {
    const server = this.#server
    return 'command' in server ? basename(server.command) : new URL(server.url).origin
  }

  async #perform<T>(action: (client: Client) => Promise<T>, mayReconnect = true): Promise<T> {
    const connecting = (this.#client ??= inScope({}, () => this.#connect()))
    const client = await connecting
    try {
      return await action(client)
    } catch (error) {
      // A restarted server refuses the old session before it acts, so repeating is safe.
      if (!mayReconnect || !client.transport?.sessionId || !refusesSession(error)) throw error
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
    this.onClosing?.()
    clearTimeout(this.#idleTimer)
    await Promise.allSettled(this.#uses)
    const client = await this.#client?.catch(() => undefined)
    holdProcess(client?.transport, true)
    await endSession(client?.transport)
    await client?.close()
  }
}

/** An `McpError` is the answer to a request that was taken up, and its code is no HTTP status. */
function refusesSession(error: unknown): boolean {
  return isRecord(error) && error.name !== 'McpError' && (error.code === 404 || error.code === 400)
}
