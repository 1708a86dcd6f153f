/// <reference types="node" preserve="true" />
import { randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { setFlagsFromString } from 'node:v8'
import { isFlowhostError } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { hostRefusal } from '../http/origins.ts'
import { addressRequest } from './address-request.ts'
import { createApplication, originPolicy } from './application.ts'
import { register } from './dispatch.ts'
import { launcher } from './launcher.ts'
import { listen, stopListening } from './listen.ts'
import { type NextHandler, startNext } from './next-handler.ts'
import { type ChatServerOptions, parseOptions, type ServerSettings } from './options.ts'
import { closeOnSignal } from './shutdown.ts'

export interface RunningServer {
  url: string
  /** Lets runs finish for a bounded time, leaves the rest to the next start, and frees the port. */
  close(): Promise<void>
}

/** Hosts workflows behind a streaming chat API and a chat page. */
export class ChatServer {
  readonly #settings: ServerSettings

  constructor(options: ChatServerOptions) {
    try {
      this.#settings = parseOptions(options)
    } catch (error) {
      throw reportedInOneLine(error)
    }
  }

  /**
   * Resolves once the port is open and requests are answered. In an ejected project Next has the
   * port, and this gives it the options.
   */
  async start(): Promise<RunningServer> {
    if (launcher.current) return launcher.current(this.#settings)
    const running = await serve(this.#settings).catch((error: unknown) => {
      throw reportedInOneLine(error)
    })
    if (!this.#settings.quiet) console.log(`Flowhost is ready at ${running.url}`)
    return running
  }
}

async function serve(settings: ServerSettings): Promise<RunningServer> {
  const id = randomUUID()
  const cleanups: (() => unknown)[] = []
  let closing: Promise<void> | undefined
  async function cleanUp(): Promise<void> {
    for (const cleanup of cleanups.toReversed()) await cleanup()
  }
  const close = (): Promise<void> => (closing ??= cleanUp())

  limitHeapGrowth()
  // The port comes first: a second copy of the app must fail before it touches any run.
  const server = createServer({ keepAliveTimeout: 65_000 })
  const { port, url } = await listen(server, settings)
  cleanups.push(() => stopListening(server))

  async function prepare(): Promise<NextHandler> {
    const application = await createApplication(settings)
    cleanups.push(register(id, application.fetch), application.close)
    const next = await startNext(settings, port)
    cleanups.unshift(next.close)
    return next
  }
  const ready = prepare()
  server.on('request', (request, response) => {
    if (refuseForeignHost(settings, request, response)) return
    addressRequest(request, id)
    ready
      .then((next) => next.handle(request, response))
      .catch((err: unknown) => {
        logger().error({ err }, 'Request failed')
        response.destroy()
      })
  })

  try {
    await ready
  } catch (error) {
    await close()
    throw error
  }
  cleanups.unshift(closeOnSignal(close))
  return { url, close }
}

/**
 * Where memory is plentiful, V8 lets the heap reach four times its live size before it collects.
 * Open streams leave garbage at a steady rate, so that would double the process's size.
 */
function limitHeapGrowth(): void {
  const isChosen = process.execArgv.some((flag) => /^--heap.growing.percent/.test(flag))
  if (!isChosen) setFlagsFromString('--heap-growing-percent=60')
}

/** The API checks this too, but the page does not pass through it. */
function refuseForeignHost(
  settings: ServerSettings,
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  const refusal = hostRefusal(originPolicy(settings), request.headers.host)
  if (!refusal) return false
  const { status, code, message } = refusal
  response.writeHead(status, { 'Content-Type': 'application/json' })
  response.end(JSON.stringify({ error: { code, message } }))
  return true
}

/** If the program does not catch it, a known failure to start is one line, not a stack trace. */
function reportedInOneLine(error: unknown): unknown {
  if (!isFlowhostError(error)) return error
  const report = (uncaught: unknown): void => {
    if (uncaught !== error || process.listenerCount('uncaughtException') > 0) return
    console.error(error.message)
    process.exit(1)
  }
  process.on('uncaughtExceptionMonitor', report)
  setTimeout(() => process.off('uncaughtExceptionMonitor', report), 1000).unref()
  return error
}
