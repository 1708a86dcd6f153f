import type { Access } from '../chat/access.ts'
import { type Caller, nobody } from '../chat/caller.ts'
import type { Limits } from '../chat/limits.ts'
import type { Hold, MemoryBudget } from '../chat/memory-budget.ts'
import { withScope } from '../core/scope.ts'
import type { ApiKey } from './auth/api-key.ts'
import type { SignIn } from './auth/provider.ts'
import { heldUntilSent } from './held-response.ts'
import { identify } from './identify.ts'
import { openAIError } from './openai/error.ts'
import { addCorsHeaders, hostRefusal, type OriginPolicy, refuseForeignOrigin } from './origins.ts'
import { explain, Refusal, refusalResponse } from './refusal.ts'
import type { Handler, Routes } from './resource.ts'
import { nothingAt, Router } from './router.ts'

export interface ApiOptions {
  routes: Routes
  basePath: string
  origins: OriginPolicy
  limits: Limits
  budget: MemoryBudget
  apiKey?: ApiKey
  signIn?: SignIn
  access: Access
  devMode: boolean
}

/** What only the server that owns the socket can know about a request. */
export interface Connection {
  /** It came straight from this machine, through no proxy. */
  local: boolean
  /** Whether that server listens on a loopback address only. Default: as `hostname` says. */
  loopbackOnly?: boolean
  /** The start of the path that a framework has already taken off. It replaces `basePath`. */
  mountedAt?: string
}

export interface Api {
  /** Answers any request. It never rejects. */
  fetch(request: Request, connection?: Connection): Promise<Response>
  /** Whether a route has this path. */
  serves(pathname: string, connection?: Connection): boolean
}

export function createApi(options: ApiOptions): Api {
  const { origins, limits, budget, apiKey, signIn, access, devMode } = options
  const router = new Router(options.routes)

  /** The path as the routes name it, or nothing if it is outside the base path. */
  function pathOf(pathname: string, connection: Connection | undefined): string | undefined {
    return connection?.mountedAt ? pathname : below(options.basePath, pathname)
  }

  async function respond(request: Request, hold: Hold, connection?: Connection): Promise<Response> {
    const { loopbackOnly = origins.loopbackOnly, mountedAt } = connection ?? {}
    const foreignHost = hostRefusal({ ...origins, loopbackOnly }, request.headers.get('host'))
    if (foreignHost) throw foreignHost
    const url = new URL(request.url)
    const path = pathOf(url.pathname, connection)
    if (path === undefined) throw nothingAt(url.pathname)
    if (request.method === 'OPTIONS') {
      return new Response(null, { status: 204, headers: { Allow: router.allowed(path) } })
    }
    const { pattern, handler, params } = router.find(request.method, path)
    refuseForeignOrigin(origins, request)
    if (pattern.startsWith('/api/dev/')) refuseUnlessLocal(request, connection)
    if (!loopbackOnly) signIn?.onExposed?.()
    const basePath = mountedAt || options.basePath
    const caller = await callerOf(request, handler, basePath, path + url.search)
    // With no sign-in, whoever develops on this machine manages it.
    const isAdmin = signIn
      ? access.isAdmin(caller.user)
      : devMode && isDeveloper(request, connection)
    const isLetIn = isAdmin || (handler.openTo === 'admins or key' && apiKey?.fits(request))
    if (handler.openTo?.startsWith('admins') && !isLetIn) throw nothingAt(path)
    return withScope({ mayRead: access.documentsOf(caller.user) }, () =>
      handler({ request, url, basePath, params, caller, isAdmin, limits, hold }),
    )
  }

  async function callerOf(
    request: Request,
    { openTo }: Handler,
    basePath: string,
    path: string,
  ): Promise<Caller> {
    if (openTo === 'anyone' || (openTo === 'admins or key' && apiKey?.fits(request))) return nobody
    // An issuer's token takes the header that the key would need.
    if (!signIn?.routes) apiKey?.require(request)
    return identify(request, signIn, { basePath, path })
  }

  return {
    serves: (pathname, connection) => router.has(pathOf(pathname, connection) ?? ''),

    async fetch(request, connection) {
      const hold = budget.hold()
      const response = await respond(request, hold, connection).catch((error: unknown) =>
        refuse(pathOf(new URL(request.url).pathname, connection), explain(error, devMode)),
      )
      const { headers } = response
      headers.set('X-Content-Type-Options', 'nosniff')
      if (!headers.has('Cache-Control')) headers.set('Cache-Control', 'no-store')
      addCorsHeaders(origins, request, headers)
      if (request.method !== 'HEAD' || !response.body) {
        return heldUntilSent(response, hold, limits.stallMs)
      }
      hold.release()
      await response.body.cancel()
      return new Response(null, response)
    },
  }
}

/** The rest of `path` after `base`, if it is that or lies under it. */
export function below(base: string, path: string): string | undefined {
  if (path === base) return '/'
  return path.startsWith(`${base}/`) ? path.slice(base.length) : undefined
}

/** OpenAI's clients expect its shape of error for all that can go wrong, a missing key included. */
function refuse(path: string | undefined, refusal: Refusal): Response {
  if (!path?.startsWith('/v1/')) return refusalResponse(refusal)
  return Response.json(openAIError(refusal), { status: refusal.status, headers: refusal.headers })
}

/** Dev mode runs code and changes documents, so not even an origin that `cors` allows may use it. */
function isDeveloper({ headers }: Request, connection: Connection | undefined): boolean {
  const origin = headers.get('origin')
  const isOwnPage = origin === null || origin.split('//')[1] === headers.get('host')?.toLowerCase()
  return isOwnPage && connection?.local === true
}

function refuseUnlessLocal(request: Request, connection: Connection | undefined): void {
  refuseForeignOrigin({ loopbackOnly: true, allowedHosts: [], cors: [] }, request)
  if (isDeveloper(request, connection)) return
  throw new Refusal(403, 'not_local', 'Dev mode answers only requests from this machine.')
}
