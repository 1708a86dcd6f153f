import { type NextRequest, NextResponse } from 'next/server'
import { anonymousCookie } from './lib/http/anonymous-cookie.ts'
import { pageOptions } from './lib/server/dispatch.ts'

function contentSecurityPolicy(nonce: string, frameAncestors: string[]): string {
  // Under `next dev`, React evaluates code to rebuild stack traces.
  const development = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : ''
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${development}`,
    // The editor, the maths and the dialogs all write styles as they run.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "worker-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    ["frame-ancestors 'self'", ...frameAncestors].join(' '),
  ].join('; ')
}

/** Secures the page, and names its visitor before the page's first requests race to do so. */
export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID())
  const { frameAncestors } = pageOptions(request.headers)
  const policy = contentSecurityPolicy(nonce, frameAncestors)

  // Next finds the nonce for its own scripts in the request's policy.
  const headers = new Headers(request.headers)
  headers.set('Content-Security-Policy', policy)
  headers.set('X-Nonce', nonce)

  const response = NextResponse.next({ request: { headers } })
  response.headers.set('Content-Security-Policy', policy)
  response.headers.set('X-Content-Type-Options', 'nosniff')
  if (frameAncestors.length === 0) response.headers.set('X-Frame-Options', 'SAMEORIGIN')
  response.headers.set('Referrer-Policy', 'same-origin')
  response.headers.set('Permissions-Policy', 'camera=(), microphone=(), geolocation=()')
  const cookie = anonymousCookie(request)
  if (cookie) response.headers.append('Set-Cookie', cookie)
  return response
}

/** Never the API: Next buffers the body of every request that passes through a proxy. */
export const config = {
  matcher: ['/', '/chat/:id', '/share/:token', '/library', '/approvals', '/admin'],
}
