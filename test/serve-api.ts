import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { createApplication } from '../lib/server/application.ts'
import { listen, stopListening } from '../lib/server/listen.ts'
import { type ChatServerOptions, parseOptions } from '../lib/server/options.ts'

/** Serves the API on a real socket without Next, which starts in milliseconds. */
export async function serveApi(options: ChatServerOptions) {
  const settings = parseOptions({ port: 0, quiet: true, ...options })
  const application = await createApplication(settings)
  const listener = getRequestListener((request) => application.fetch(request, { local: true }), {
    overrideGlobalObjects: false,
  })
  const server = createServer(listener)
  const { url } = await listen(server, settings)
  return {
    url,
    routes: application.routes,
    async close() {
      await application.close()
      await stopListening(server)
    },
  }
}
