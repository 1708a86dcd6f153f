import type { ZodType } from 'zod'
import { adviceOf } from '../errors/model-error.ts'
import { loadClient, type ModelServer } from './model-server.ts'

/** Questions to a server about itself, which it need not understand. None of them rejects. */
export class Inquiry {
  /** Whether a question failed in a way that may pass. */
  isIncomplete = false
  readonly #server: ModelServer

  constructor(server: ModelServer) {
    this.#server = server
  }

  /** Asks a route of the server's own, which stands beside `/v1`. */
  askOwn<Answer>(
    route: string,
    schema: ZodType<Answer>,
    body?: object,
    ms?: number,
  ): Promise<Answer | undefined> {
    const { url } = this.#server
    const path = `${url.pathname.replace(/(\/v1)?\/?$/, '')}/${route}`
    return this.ask(url.origin + path, schema, body, ms)
  }

  async ask<Answer>(
    path: string,
    schema: ZodType<Answer>,
    body?: object,
    ms = 10_000,
  ): Promise<Answer | undefined> {
    const server = this.#server
    await loadClient()
    // Several runs may be waiting for this answer, so none of them can cancel it.
    const signal = AbortSignal.timeout(Math.ceil(Math.min(ms, server.timeout ?? ms)))
    try {
      const response = await server.open(server.callee(''), signal, (client, options) =>
        body ? client.post(path, { ...options, body }) : client.get(path, options),
      )
      return schema.parse(await response.json())
    } catch (error) {
      // If this is a fault, the chat request that follows meets it too, and names it.
      if (signal.aborted || adviceOf(error).transient) this.isIncomplete = true
      return undefined
    }
  }
}
