import { onTestFinished } from 'vitest'
import type { ChatServerOptions } from '../lib/index.ts'
import { Client } from './client.ts'
import { serveApi } from './serve-api.ts'

/** Serves the API from the working directory until the test ends. Call `temporaryProject` first. */
export async function startApi(options: ChatServerOptions) {
  const server = await serveApi({ ...options, limits: { drainMs: 0, ...options.limits } })
  let closing: Promise<void> | undefined
  const close = () => (closing ??= server.close())
  onTestFinished(close)
  return Object.assign(new Client(server.url), { close, routes: server.routes })
}
