import { randomUUID } from 'node:crypto'
import { subscribe } from 'node:diagnostics_channel'
import { existsSync } from 'node:fs'
import type { IncomingMessage, Server } from 'node:http'
import { FlowhostError, isFlowhostError } from '../core/error.ts'
import type { Connection } from '../http/api.ts'
import { addressRequest } from './address-request.ts'
import { type Application, createApplication } from './application.ts'
import { type Addressee, fallbackId, notStarted, type PageOptions, register } from './dispatch.ts'
import { launcher, type RunningServer } from './launcher.ts'
import type { ServerSettings } from './settings.ts'
import { closeOnSignal } from './shutdown.ts'
import { wantsDevMode } from './ui-config.ts'

/** Where ejecting puts the files that dev mode looks for. */
const movedWorkflowFiles = ['app/api/chat/src/app/workflow.ts', 'app/api/chat/app/src/workflow.ts']

/**
 * Serves an ejected project, in which Next owns the socket. `loadEntry` imports the file that
 * calls `ChatServer.start()`.
 */
export async function serveInsideNext(loadEntry: () => Promise<unknown>): Promise<void> {
  if (!launcher.start) attach(new Guest())
  await loadEntry().catch(failToStart)
}

function failToStart(error: unknown): void {
  console.error(isFlowhostError(error) ? error.message : error)
  // Left to Next, the port would stay open. Under `next dev`, the next edit may put things right.
  if (process.env.NODE_ENV !== 'development') process.exit(1)
}

function attach(guest: Guest): void {
  const id = randomUUID()
  // Next sets this to the port that it opened. The project may run other servers.
  const port = Number(process.env.PORT)
  for (const name of [id, fallbackId]) register(name, guest)
  launcher.start = (settings) => guest.start(settings)
  // Next shows a route neither the socket nor the address that it is bound to. Node does.
  subscribe('http.server.request.start', (message) => {
    const { request, server } = message as { request: IncomingMessage; server: Server }
    const bound = server.address()
    if (typeof bound === 'object' && bound?.port === port) addressRequest(request, id)
  })
}

/** The process's one application, however often `next dev` runs the entry file again. */
class Guest implements Addressee {
  #running: { settings: ServerSettings; application: Promise<Application> } | undefined

  async start(settings: ServerSettings): Promise<RunningServer> {
    if (this.#running) {
      const { workflow, workflows } = settings
      Object.assign(this.#running.settings, { workflow, workflows })
    }
    const { application } = (this.#running ??= this.#open(settings))
    const { close } = await application
    return { url: `http://localhost:${process.env.PORT}`, close }
  }

  async fetch(request: Request, connection?: Connection): Promise<Response> {
    if (!this.#running)
      return notStarted("The entry file has not called start(), or the server's log has the cause.")
    return (await this.#running.application).fetch(request, connection)
  }

  page(): PageOptions | undefined {
    return this.#running?.settings
  }

  #open(options: ServerSettings) {
    if (options.basePath && options.basePath !== process.env.NEXT_PUBLIC_BASE_PATH) {
      const message = `Next fixes the base path of an ejected project when it builds. Set NEXT_PUBLIC_BASE_PATH=${options.basePath} in .env, and build again.`
      throw new FlowhostError('invalid_option', message)
    }
    // Where a request does not tell Next's address, the one with the stricter Host check is assumed.
    const settings = { ...options, hostname: '127.0.0.1' }
    if (wantsDevMode(settings.uiConfig)) process.setSourceMapsEnabled(true)
    settings.uiConfig.workflowFile ??= movedWorkflowFiles.find((path) => existsSync(path))
    const application = createApplication(settings)
    application.then(
      ({ close }) => closeOnSignal(close),
      (error: unknown) => {
        this.#running = undefined
        failToStart(error)
      },
    )
    return { settings, application }
  }
}
