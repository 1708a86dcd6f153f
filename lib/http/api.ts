import { nobody } from '../chat/caller.ts'
import { type ApiKey, type Auth, identify } from './identify.ts'
import { openAIError } from './openai/error.ts'
import { addCorsHeaders, hostRefusal, type OriginPolicy, refuseForeignOrigin } from './origins.ts'
import { explain, Refusal, refusalResponse } from './refusal.ts'
import type { Routes } from './resource.ts'
import { createRouter, handlerFor } from './router.ts'

export interface ApiOptions {
  routes: Routes
  origins: OriginPolicy
  apiKey?: ApiKey
  auth?: Auth
  devMode: boolean
}

/** What only the server that owns the socket can know about a request. */
export interface Connection {
  /** It came straight from this machine, through no proxy. */
  local: boolean
}

export type Api = (request: Request, connection?: Connection) => Promise<Response>

const openToAll = new Set(['/api/health', '/api/session'])

/** The whole HTTP API as one function. It never rejects. */
export function createApi({ routes, origins, apiKey, auth, devMode }: ApiOptions): Api {
  const find = createRouter(routes)

  async function respond(request: Request, connection?: Connection): Promise<Response> {
    const foreignHost = hostRefusal(origins, request.headers.get('host'))
    if (foreignHost) throw foreignHost
    const url = new URL(request.url)
    const { pattern, resource, params } = find(url.pathname)
    if (request.method === 'OPTIONS') {
      return new Response(null, {
        status: 204,
        headers: { Allow: Object.keys(resource).join(', ') },
      })
    }
    const handler = handlerFor(resource, request.method)
    refuseForeignOrigin(origins, request)
    if (pattern.startsWith('/api/dev/')) refuseUnlessLocal(request, connection)
    if (openToAll.has(pattern)) return handler({ request, url, params, caller: nobody })

    apiKey?.require(request)
    return handler({ request, url, params, caller: await identify(request, auth) })
  }

  return async (request, connection) => {
    const response = await respond(request, connection).catch((error: unknown) =>
      refuse(request, explain(error, devMode)),
    )
    const { headers } = response
    headers.set('X-Content-Type-Options', 'nosniff')
    if (!headers.has('Cache-Control')) headers.set('Cache-Control', 'no-store')
    addCorsHeaders(origins, request, headers)
    if (request.method !== 'HEAD' || !response.body) return response
    await response.body.cancel()
    return new Response(null, response)
  }
}

/** OpenAI's clients expect its shape of error for all that can go wrong, a missing key included. */
function refuse(request: Request, refusal: Refusal): Response {
  if (!new URL(request.url).pathname.startsWith('/v1/')) return refusalResponse(refusal)
  return Response.json(openAIError(refusal), { status: refusal.status, headers: refusal.headers })
}

/** These routes run code, so not even an origin that `cors` allows may call them. */
function refuseUnlessLocal(request: Request, connection: Connection | undefined): void {
  refuseForeignOrigin({ loopbackOnly: true, allowedHosts: [], cors: [] }, request)
  if (connection?.local) return
  throw new Refusal(403, 'not_local', 'Dev mode answers only requests from this machine.')
}
