import { createServer } from 'node:http'
import { createApplication } from '../lib/server/application.ts'
import { listen, stopListening } from '../lib/server/listen.ts'
import { nodeListener } from '../lib/server/node-listener.ts'
import type { ChatServerOptions } from '../lib/server/options.ts'
import { parseOptions } from '../lib/server/settings.ts'

/** Serves the API on a real socket without Next, which starts in milliseconds. */
export async function serveApi(options: ChatServerOptions) {
  const settings = parseOptions({ port: 0, quiet: true, ...options })
  const application = await createApplication(settings)
  const server = createServer(nodeListener(application, settings.basePath, settings.limits.stallMs))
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
