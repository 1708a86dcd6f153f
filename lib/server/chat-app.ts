/// <reference types="node" preserve="true" />
import type { Identity } from '../chat/caller.ts'
import { createApplication } from './application.ts'
import { launcher } from './launcher.ts'
import { type NodeListener, nodeListener } from './node-listener.ts'
import type { ChatServerOptions } from './options.ts'
import { parseOptions } from './settings.ts'

/** The API of a chat server, for a server of your own to mount. Its members may be destructured. */
export interface ChatApp {
  /** For Next, Hono or a test. It never rejects. */
  fetch(request: Request): Promise<Response>
  /** For Express or Node's `http`. */
  listener: NodeListener
  /** Lets runs finish for a bounded time, leaves the rest to the next start, and closes the store. */
  close(): Promise<void>
}

/** Opens no port, loads no Next, and changes nothing about the process. It serves no page. */
export async function createChatApp<Person extends Identity = Identity>(
  options: ChatServerOptions<Person>,
): Promise<ChatApp> {
  const settings = parseOptions(options)
  if (launcher.inspect) return launcher.inspect(settings)
  const application = await createApplication(settings)
  return {
    // Frameworks pass further arguments, which must not be taken for facts about the connection.
    fetch: (request) => application.fetch(request),
    listener: nodeListener(application, settings.basePath, settings.limits.stallMs),
    close: application.close,
  }
}
