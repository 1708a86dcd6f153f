import type { User } from '../chat/caller.ts'
import type { PageConfig } from '../protocol/page-config.ts'
import { anonymousCookie } from './anonymous-cookie.ts'
import { Refusal, toRefusal } from './refusal.ts'
import { openToAll, type Routes } from './resource.ts'

export interface StatusOptions {
  /** Gives what is wrong but leaves the server usable. */
  checkHealth(): Promise<{ code: string; message: string }[]>
  pageConfig(user: User | null): Promise<PageConfig>
  /** Lists LlamaCloud's projects and indexes, when the server has the `llamaCloud` option. */
  llamaCloud?: () => Promise<unknown>
}

export function statusRoutes({ checkHealth, pageConfig, llamaCloud }: StatusOptions): Routes {
  return {
    '/api/health': {
      GET: openToAll(async () => {
        const warnings = await checkHealth().catch((error: unknown) => {
          const { code = 'unhealthy', message = 'A check failed.' } = toRefusal(error) ?? {}
          throw new Refusal(503, code, message)
        })
        return Response.json({ status: 'ok', ...(warnings.length > 0 && { warnings }) })
      }),
    },

    '/api/config': {
      async GET({ request, caller }) {
        const headers = caller.user ? undefined : { 'Set-Cookie': anonymousCookie(request) }
        return Response.json(await pageConfig(caller.user), { headers })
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
