import { existsSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { FlowhostError } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { moduleExtension, packageRoot } from '../core/package-root.ts'
import { imageAddress, imageNames } from './page-images.ts'
import type { ServerSettings } from './settings.ts'

export interface NextHandler {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>
  close(): Promise<void>
}

/** Loads Next, and with it the page and the route handlers. */
export async function startNext(settings: ServerSettings, port: number): Promise<NextHandler> {
  // Next's development server does not work from inside node_modules.
  const dev = settings.dev && moduleExtension === '.ts'
  if (!dev && !existsSync(join(/* turbopackIgnore: true */ packageRoot, '.next', 'BUILD_ID'))) {
    throw new FlowhostError(
      'not_built',
      `The chat page has not been built. Run "npm run build" in ${packageRoot}, or install Flowhost again with scripts allowed.`,
    )
  }
  warnOfMissingImages(settings)
  const load = createRequire(join(/* turbopackIgnore: true */ packageRoot, 'package.json'))
  const next: typeof import('next').default = load('next')
  if (!dev) await loadConfigQuietly(load)
  const { hostname, quiet, turbopack, webpack } = settings
  const app = next({ dir: packageRoot, dev, hostname, port, quiet, turbopack, webpack })
  await app.prepare()
  // In production Next holds nothing open, and its route modules are shared by the whole process:
  // closing them would make every later server answer 500.
  return { handle: app.getRequestHandler(), close: async () => (dev ? app.close() : undefined) }
}

/** Next prints how long its config took to load, even when it is quiet, unless it has that cached. */
async function loadConfigQuietly(load: NodeJS.Require): Promise<void> {
  const config: typeof import('next/dist/server/config.js') = load('next/dist/server/config.js')
  await config.default('phase-production-server', packageRoot, { silent: true })
}

function warnOfMissingImages(settings: ServerSettings): void {
  for (const name of imageNames) {
    const given = settings.uiConfig[name]
    if (!given || imageAddress(settings, name)) continue
    logger().warn(`uiConfig.${name} is "${given}", which is no file of the project and no URL.`)
  }
}
