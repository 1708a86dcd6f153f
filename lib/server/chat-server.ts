/// <reference types="node" preserve="true" />
import { randomUUID } from 'node:crypto'
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
} from 'node:http'
import type { ChatBody } from '../chat/authoring/workflow-factory.ts'
import type { Identity } from '../chat/caller.ts'
import { isFlowhostError } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { below } from '../http/api.ts'
import { hostRefusal } from '../http/origins.ts'
import type { Refusal } from '../http/refusal.ts'
import { nothingAt } from '../http/router.ts'
import { addressRequest } from './address-request.ts'
import { createApplication, originPolicy } from './application.ts'
import { cleanUp } from './clean-up.ts'
import { register } from './dispatch.ts'
import { launcher, type RunningServer } from './launcher.ts'
import { limitHeapGrowth } from './heap-growth.ts'
import { listen, stopListening } from './listen.ts'
import { startNext } from './next-handler.ts'
import { nodeListener, urlOf } from './node-listener.ts'
import type { ChatServerOptions } from './options.ts'
import { moveUnder } from './page-base-path.ts'
import { parseOptions, type ServerSettings } from './settings.ts'
import { closeOnSignal } from './shutdown.ts'
import { wantsDevMode } from './ui-config.ts'
import { isDecodable, unroutedPath } from './undecodable.ts'

/** Hosts workflows behind a streaming chat API and a chat page. */
export class ChatServer<Person extends Identity = Identity> {
  readonly #settings: ServerSettings

  constructor(options: ChatServerOptions<Person>) {
    try {
      this.#settings = { ...parseOptions(options), adaptBody: this.adaptBody?.bind(this) }
    } catch (error) {
      throw reportedInOneLine(error)
    }
  }

  /**
   * Resolves once the port is open and requests are answered. In an ejected project Next has the
   * port, and this gives it the options.
   */
  async start(): Promise<RunningServer> {
    const elsewhere = launcher.inspect ?? launcher.start
    if (elsewhere) return elsewhere(this.#settings)
    const running = await serve(this.#settings).catch((error: unknown) => {
      throw reportedInOneLine(error)
    })
    if (!this.#settings.quiet) console.log(`Flowhost is ready at ${running.url}`)
    return running
  }

  /** Changes the body that every factory gets, also one that dev mode has reloaded. */
  protected adaptBody?(body: ChatBody): ChatBody
}

async function serve(settings: ServerSettings): Promise<RunningServer> {
  const id = randomUUID()
  const cleanups: (() => unknown)[] = []
  let closing: Promise<void> | undefined
  const close = (): Promise<void> => (closing ??= cleanUp(cleanups))

  if (wantsDevMode(settings.uiConfig)) process.setSourceMapsEnabled(true)
  // The port comes first: a second copy of the app must fail before it touches any run.
  const server = createServer({ keepAliveTimeout: 65_000 })
  limitHeapGrowth()
  const { port, url } = await listen(server, settings)
  cleanups.push(() => stopListening(server))

  async function prepare(): Promise<RequestListener> {
    const application = await createApplication(settings)
    cleanups.push(register(id, { ...application, page: () => settings }), application.close)
    const next = await startNext(settings, port)
    cleanups.unshift(next.close)
    const api = nodeListener(application, settings.basePath, settings.limits.stallMs)
    // The API is answered without Next, which would cost each stream more than all the rest does.
    return (request, response) =>
      api(request, response, () => {
        if (!preparePage(settings, request, response)) return
        addressRequest(request, id)
        next.handle(request, response).catch((err: unknown) => fail(response, err))
      })
  }
  const ready = prepare()
  server.on('request', (request, response) => {
    ready.then((handle) => handle(request, response)).catch((err: unknown) => fail(response, err))
  })

  try {
    await ready
  } catch (error) {
    await close()
    throw error
  }
  cleanups.unshift(closeOnSignal(close))
  return { url: url + settings.basePath, close }
}

/** Readies a request for Next. Returns false if it has been answered instead. */
function preparePage(
  settings: ServerSettings,
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  const { basePath } = settings
  const { pathname, search } = urlOf(request)
  const given = below(basePath, pathname)
  const path = given === undefined || isDecodable(given) ? given : unroutedPath
  const foreignHost = hostRefusal(originPolicy(settings), request.headers.host)
  if (foreignHost) refuse(response, foreignHost)
  else if (path === undefined && pathname === '/')
    response.writeHead(307, { Location: basePath }).end()
  else if (path === undefined) refuse(response, nothingAt(pathname))
  else if (basePath) moveUnder(basePath, path + search, request, response)
  else if (path !== given) request.url = path
  return !response.writableEnded
}

function refuse(response: ServerResponse, { status, code, message }: Refusal): void {
  response.writeHead(status, { 'Content-Type': 'application/json' })
  response.end(JSON.stringify({ error: { code, message } }))
}

function fail(response: ServerResponse, err: unknown): void {
  logger().error({ err }, 'Request failed')
  response.destroy()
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
