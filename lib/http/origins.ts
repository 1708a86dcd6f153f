import { isIP } from 'node:net'
import { Refusal } from './refusal.ts'

export interface OriginPolicy {
  /** Whether the server listens on a loopback address only. */
  loopbackOnly: boolean
  /** Host names that a proxy in front of this server answers to. `*` allows any. */
  allowedHosts: string[]
  /** Origins whose pages may call the API. `*` allows any, without cookies. */
  cors: string[]
}

export function isLoopback(host: string): boolean {
  const name = host
    .toLowerCase()
    .replace(/^\[|\]$/g, '')
    .replace(/^::ffff:/, '')
  if (isIP(name) === 4) return name.startsWith('127.')
  return name === '::1' || name === 'localhost' || name.endsWith('.localhost')
}

export function hostnameOf(host: string): string {
  return host.toLowerCase().replace(/:\d*$/, '')
}

/** Any web page can point its own name at 127.0.0.1, so loopback alone keeps nobody out. */
export function hostRefusal(
  policy: OriginPolicy,
  host: string | null | undefined,
): Refusal | undefined {
  if (!policy.loopbackOnly || !host) return undefined
  const name = hostnameOf(host)
  if (
    isLoopback(name) ||
    policy.allowedHosts.some((allowed) => allowed === '*' || allowed === name)
  ) {
    return undefined
  }
  return new Refusal(
    403,
    'foreign_host',
    `This server does not answer to the host ${name.slice(0, 100)}. Behind a proxy, add it to allowedHosts or FLOWHOST_ALLOWED_HOSTS.`,
  )
}

/** Browsers send forms and simple requests to any site, so the origin is checked here. */
export function refuseForeignOrigin(policy: OriginPolicy, { method, headers }: Request): void {
  if (method === 'GET' || method === 'HEAD') return
  const origin = headers.get('origin')
  const site = headers.get('sec-fetch-site')
  if (site === 'same-origin' || (origin === null && site !== 'cross-site')) return
  if (origin !== null && (allowsCors(policy, origin) || isOwnOrigin(policy, origin, headers)))
    return
  throw new Refusal(
    403,
    'foreign_origin',
    `Requests from ${origin?.slice(0, 100) ?? 'another site'} are not allowed. Add the origin to the cors option.`,
  )
}

function isOwnOrigin(policy: OriginPolicy, origin: string, headers: Headers): boolean {
  if (!URL.canParse(origin)) return false
  const { host, hostname } = new URL(origin)
  return host === headers.get('host')?.toLowerCase() || policy.allowedHosts.includes(hostname)
}

function allowsCors({ cors }: OriginPolicy, origin: string): boolean {
  return cors.includes(origin) || cors.includes('*')
}

export function addCorsHeaders(policy: OriginPolicy, request: Request, headers: Headers): void {
  if (policy.cors.length === 0) return
  headers.append('Vary', 'Origin')
  const origin = request.headers.get('origin')
  if (origin === null || !allowsCors(policy, origin)) return

  const named = policy.cors.includes(origin)
  headers.set('Access-Control-Allow-Origin', named ? origin : '*')
  if (named) headers.set('Access-Control-Allow-Credentials', 'true')
  headers.set(
    'Access-Control-Expose-Headers',
    'X-Chat-Id, X-Should-Retry, Mcp-Session-Id, Retry-After, Content-Disposition, Content-Range',
  )
  if (request.method !== 'OPTIONS') return
  headers.set('Access-Control-Allow-Methods', 'GET, POST, PUT, PATCH, DELETE')
  headers.set(
    'Access-Control-Allow-Headers',
    request.headers.get('access-control-request-headers') ?? '',
  )
  headers.set('Access-Control-Max-Age', '600')
}
