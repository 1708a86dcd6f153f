import { type NextRequest, NextResponse } from 'next/server'
import { anonymousCookie } from './lib/http/anonymous-cookie.ts'
import { type PageOptions, pageOptions } from './lib/server/dispatch.ts'
import { imageSources } from './lib/server/page-images.ts'
import { isDecodable, unroutedPath } from './lib/server/undecodable.ts'

function contentSecurityPolicy(nonce: string, options: PageOptions): string {
  // Under `next dev`, React evaluates code to rebuild stack traces.
  const development = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : ''
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${development}`,
    // The editor, the maths and the dialogs all write styles as they run.
    "style-src 'self' 'unsafe-inline'",
    ["img-src 'self' data: blob:", ...imageSources(options)].join(' '),
    "font-src 'self' data:",
    "worker-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    ["frame-ancestors 'self'", ...options.frameAncestors].join(' '),
  ].join('; ')
}

/** The only kind of cookie that browsers keep for a frame in another site: one for each such site. */
const perSite = { sameSite: 'none', secure: true, partitioned: true } as const

function nowhere({ nextUrl }: NextRequest): URL {
  return Object.assign(nextUrl.clone(), { pathname: unroutedPath })
}

export function proxy(request: NextRequest): NextResponse {
  const { pathname } = request.nextUrl
  if (!/^\/(api|v1)\//.test(pathname)) return securePage(request)
  if (isDecodable(pathname)) return NextResponse.next()
  // Next would fail on the route's parameter, before the API's router could say this.
  const error = { code: 'invalid_path', message: 'The path is not correctly percent-encoded text.' }
  return NextResponse.json({ error }, { status: 400 })
}

/** Secures the page, and names its visitor before the page's first requests race to do so. */
function securePage(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID())
  const options = pageOptions(request.headers)
  const mayBeFramed = options.frameAncestors.length > 0
  const policy = contentSecurityPolicy(nonce, options)

  // Next finds the nonce for its own scripts in the request's policy.
  const headers = new Headers(request.headers)
  headers.set('Content-Security-Policy', policy)
  headers.set('X-Nonce', nonce)

  const response = isDecodable(request.nextUrl.pathname)
    ? NextResponse.next({ request: { headers } })
    : NextResponse.rewrite(nowhere(request), { request: { headers } })
  response.headers.set('Content-Security-Policy', policy)
  response.headers.set('X-Content-Type-Options', 'nosniff')
  if (!mayBeFramed) response.headers.set('X-Frame-Options', 'SAMEORIGIN')
  response.headers.set('Referrer-Policy', 'same-origin')
  response.headers.set('Permissions-Policy', 'camera=(), microphone=(), geolocation=()')
  const isFramed = mayBeFramed && request.headers.get('sec-fetch-dest') === 'iframe'
  response.headers.append('Set-Cookie', anonymousCookie(request, isFramed ? perSite : undefined))
  return response
}

export const config = {
  matcher: [
    '/',
    '/chat/:id',
    '/share/:token',
    '/library',
    '/approvals',
    '/admin',
    // Other routes with parameters, only where one may not be decodable.
    '/:route(text|brand|pdfjs)/:rest(.*%.*)',
    // Never a large request: Next buffers, and may cut, every body that passes through a proxy.
    {
      source: '/:route(api|v1)/:rest(.*%.*)',
      missing: [
        { type: 'header', key: 'content-length', value: '[0-9]{7,}' },
        { type: 'header', key: 'transfer-encoding' },
      ],
    },
  ],
}
