import type { PageConfig } from '../protocol/api.ts'
import { anonymousCookie } from './anonymous-cookie.ts'
import { Refusal, toRefusal } from './refusal.ts'
import { openToAll, type Routes } from './resource.ts'

export interface StatusOptions {
  checkHealth(): Promise<void>
  pageConfig(): Promise<PageConfig>
  /** Lists LlamaCloud's projects and indexes, when the server has the `llamaCloud` option. */
  llamaCloud?: () => Promise<unknown>
}

export function statusRoutes({ checkHealth, pageConfig, llamaCloud }: StatusOptions): Routes {
  return {
    '/api/health': {
      GET: openToAll(async () => {
        await checkHealth().catch((error: unknown) => {
          const { code = 'unhealthy', message = 'A check failed.' } = toRefusal(error) ?? {}
          throw new Refusal(503, code, message)
        })
        return Response.json({ status: 'ok' })
      }),
    },

    '/api/config': {
      async GET({ request, caller }) {
        const headers = caller.user ? undefined : { 'Set-Cookie': anonymousCookie(request) }
        return Response.json(await pageConfig(), { headers })
      },
    },

    '/api/chat/config/llamacloud': {
      async GET() {
        if (llamaCloud) return Response.json(await llamaCloud())
        throw new Refusal(404, 'llamacloud_off', 'LlamaCloud is off. Set the llamaCloud option.')
      },
    },
  }
}
